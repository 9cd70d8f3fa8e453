#include "pipeline/page_reader.h"

#include "base/observe.h"
#include "evidence/gather.h"
#include "formats/prose.h"
#include "image/warp.h"
#include "pipeline/pictures.h"
#include "readers/checked_reading.h"

namespace hushpage {

void PageReader::check(const ConvertOptions& options) const {
  check_prompt(options.prompt);
  if (name_ == kTextReader && (options.raw || options.prompt != "page"))
    fail(ErrorCode::usage, "--raw and --prompt need a model, and --reader text has none");
}

void PageReader::fill(PageSource& source, const ConvertOptions& options, const Observer& observer,
                      ReadPage& result) {
  auto& [page, image, evidence] = result;
  const int index = page.report.number - 1;
  const bool has_model = name_ != kTextReader;
  const ReadOptions reading{options.prompt, options.max_tokens, options.raw, options.geometry};
  // Another prompt asks for a part of the page, and Tesseract cannot check itself.
  const bool checks = !options.raw && options.prompt == "page" && name_ != kTesseract;
  if (!has_model) announce(observer, {Stage::render});
  image = has_model ? reader_.render(source, index, reading, observer, checks)
                    : source.render(index, {.reads_text = true});
  page.width = image.width;
  page.height = image.height;
  if (!checks) {
    reader_.get(observer).read(image.pixels, reading, observer, page);
    page.check.stop = page.report.status;
    return attach_pictures(page, image.pixels, options);
  }
  announce(observer, {Stage::check});
  evidence = evidence::gather(source, index, image, scanner_, observer);
  image.layer = {};
  const bool is_turned =
      evidence.frame.angle != 0 && (has_model || options.pictures != PictureMode::placeholder);
  const Image turned = is_turned ? turn_level(image.pixels, evidence.frame.angle) : Image();
  const Image& level = is_turned ? turned : image.pixels;
  read_checked(has_model ? &reader_.get(observer) : nullptr, level, evidence, reading, observer,
               page);
  attach_pictures(page, level, options);
  return_to_page(evidence, page);
}

ReadPage PageReader::read(PageSource& source, int number, const ConvertOptions& options,
                          const Observer& observer) {
  ReadPage result{{.report = {number}, .check = {name_}}};
  PageReport& report = result.page.report;
  try {
    fill(source, options, observer, result);
    if (!result.image.damage.empty()) {
      report.status = PageStatus::damaged;
      report.problem = join({result.image.damage, report.problem}, "; ");
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input) throw;
    report = {number, PageStatus::failed, error.what()};
    result.page.check.stop = PageStatus::failed;
  }
  return result;
}

}  // namespace hushpage
