#include "catalog/page_reader.h"

#include <atomic>
#include <future>

#include "base/observe.h"
#include "base/platform.h"
#include "evidence/gather.h"
#include "formats/prose.h"
#include "image/warp.h"
#include "layout/layout.h"
#include "readers/checked_reading.h"
#include "sources/pages/pictures.h"

namespace hushpage {
namespace {

// Bad input costs its own page only.
template <typename Work>
void unless_failed(Page& page, const Work& work) {
  try {
    if (page.report.status != PageStatus::failed) work();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input) throw;
    page.report = {page.report.number, PageStatus::failed, error.what()};
    page.check.stop = PageStatus::failed;
  }
}

Page layout_of(const evidence::Evidence& evidence, int number) {
  return {{number},
          evidence.frame.width,
          evidence.frame.height,
          layout::lay_out_page(evidence, number)};
}

}  // namespace

struct PageReader::Prepared {
  ReadPage read;
  Image turned;   // Level, if the page is not.
  Page expected;  // What the evidence says, to draft from.

  const Image& pixels() const { return turned.bytes.empty() ? read.image.pixels : turned; }
};

void PageReader::check(const ConvertOptions& options) const {
  check_prompt(options.prompt);
  if (!has_model() && (options.raw || options.prompt != "page"))
    fail(ErrorCode::usage, "--raw and --prompt need a model, and --reader text has none");
}

// Another prompt asks for a part of the page, and Tesseract cannot check itself.
bool PageReader::checks(const ConvertOptions& options) const {
  return !options.raw && options.prompt == "page" && options_.reader != kTesseract;
}

ReadOptions PageReader::reading_of(const ConvertOptions& options) const {
  return {options.prompt, options.max_tokens, options.raw, options.geometry, options_.drafts};
}

void PageReader::gather(PageSource& source, const ConvertOptions& options, const Observer& observer,
                        Prepared& prepared) const {
  auto& [page, image, evidence] = prepared.read;
  announce(observer, {Stage::check});
  evidence = evidence::gather(source, page.report.number - 1, image, ocr_, observer);
  image.layer = {};
  if (evidence.frame.angle != 0 && (has_model() || options.pictures != PictureMode::placeholder))
    prepared.turned = turn_level(image.pixels, evidence.frame.angle);
  page.width = evidence.frame.width;
  page.height = evidence.frame.height;
  if (has_model() && options_.drafts) prepared.expected = layout_of(evidence, page.report.number);
}

// The page is drawn again, since gathering wipes hidden text from its pixels.
Page PageReader::guess(PageSource& source, int number, const Observer& observer) const {
  announce(observer, {Stage::check});
  Page expected;
  unless_failed(expected, [&] {
    const PageImage image = source.render(number - 1, {.reads_text = true});
    expected = layout_of(
        evidence::gather(source, number - 1, image, ocr_, observer, evidence::Ocr::if_much_text),
        number);
  });
  return expected;
}

PageReader::Prepared PageReader::prepare(PageSource& source, int number,
                                         const ConvertOptions& options, const Observer& observer) {
  constexpr std::size_t kFewestTokensToDraft = 100;
  Prepared prepared{{{.report = {number}, .check = {options_.reader}}}};
  Page& page = prepared.read.page;
  PageImage& image = prepared.read.image;
  unless_failed(page, [&] {
    if (!has_model()) announce(observer, {Stage::render});
    image = has_model()
                ? reader_.render(source, number - 1, reading_of(options), observer, checks(options))
                : source.render(number - 1, {.reads_text = true});
    page.width = image.width;
    page.height = image.height;
    if (checks(options)) return gather(source, options, observer, prepared);
    const bool is_short = options.max_tokens > 0 && options.max_tokens < kFewestTokensToDraft;
    if (options_.drafts && options_.reader != kTesseract && !is_short &&
        (options.prompt == "page" || options.prompt == "table"))
      prepared.expected = guess(source, number, observer);
  });
  return prepared;
}

void PageReader::run_model(std::span<Prepared> pages, const ConvertOptions& options,
                           const Observer& observer) {
  std::vector<PageTask> tasks;
  for (Prepared& one : pages) {
    if (has_model() && one.read.page.report.status != PageStatus::failed)
      tasks.push_back({&one.pixels(), &one.read.page, &one.expected,
                       text_of_page(observer, one.read.page.report.number)});
  }
  const auto read = [&](std::span<const PageTask> some) {
    trim_heap();  // Of OCR, before the cache grows.
    reader_.get(observer).read(some, reading_of(options), observer);
  };
  try {
    if (tasks.size() > 1) return read(tasks);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input) throw;
  }
  for (const PageTask& task : tasks) {
    task.page->blocks.clear();
    unless_failed(*task.page, [&] { read({&task, 1}); });
  }
}

ReadPage PageReader::finish(Prepared prepared, const ConvertOptions& options,
                            const Observer& observer) {
  ReadPage& read = prepared.read;
  Page& page = read.page;
  unless_failed(page, [&] {
    page.check.stop = page.report.status;
    if (checks(options)) {
      check_reading(has_model() ? &reader_.get(observer) : nullptr,
                    {&prepared.pixels(), &page, &prepared.expected}, read.evidence,
                    reading_of(options), observer);
    }
    attach_pictures(page, prepared.pixels(), options);
    if (checks(options)) return_to_page(read.evidence, page);
    if (read.image.damage.empty()) return;
    page.report.status = PageStatus::damaged;
    page.report.problem = join({read.image.damage, page.report.problem}, "; ");
  });
  return std::move(read);
}

ReadPage PageReader::read(PageSource& source, int number, const ConvertOptions& options,
                          const Observer& observer) {
  Prepared prepared = prepare(source, number, options, observer);
  run_model({&prepared, 1}, options, observer);
  return finish(std::move(prepared), options, observer);
}

void PageReader::read_all(PageSource& source, std::span<const int> numbers,
                          const ConvertOptions& options, const Observer& observer,
                          const std::function<void(ReadPage)>& take) {
  if (!has_model()) {
    for (const int number : numbers) take(read(source, number, options, observer));
    return;
  }
  const auto prepare_some = [&](std::size_t count, const Observer& watcher) {
    std::vector<Prepared> pages;
    for (; pages.size() < count && !numbers.empty(); numbers = numbers.subspan(1))
      pages.push_back(prepare(source, numbers.front(), options, watcher));
    return pages;
  };
  // Unless a size was asked for, the first page goes alone, so that a result comes soon.
  const auto first_size = static_cast<std::size_t>(std::max(options_.batch, 1));
  for (std::vector<Prepared> pages = prepare_some(first_size, observer); !pages.empty();) {
    // The caller's observer is for the caller's thread, and so is loading the model.
    const bool is_ahead = options_.threads != 1 && reader_.is_loaded();
    std::atomic<bool> is_abandoned = false;
    std::future<std::vector<Prepared>> next = std::async(
        is_ahead ? std::launch::async : std::launch::deferred, prepare_some,
        reader_.batch_size(reading_of(options)),
        is_ahead ? Observer{.is_cancelled = [&] { return is_abandoned.load(); }} : observer);
    try {
      run_model(pages, options, observer);
      for (Prepared& page : pages) take(finish(std::move(page), options, observer));
      while (next.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout)
        stop_if_cancelled(observer);
    } catch (...) {
      is_abandoned = true;
      throw;
    }
    pages = next.get();
  }
}

}  // namespace hushpage
