// Checks a page against a recorded reading, and prints its report and its DoclingDocument as a
// JSON array. Further recordings answer the further passes.
//
// If the first is "crops", the page is laid out from its own words, and the others answer its
// crops.
//
//   hushpage_replay FILE PAGE PASSWORD DOCTAGS...

#include <iostream>
#include <span>

#include "evidence/gather.h"
#include "formats/check_report.h"
#include "formats/docling_json.h"
#include "formats/doctags.h"
#include "layout/layout.h"
#include "readers/checked_reading.h"
#include "readers/crops.h"
#include "sources/registry.h"

namespace hushpage {
namespace {

class Replay final : public Reader {
 public:
  explicit Replay(std::span<char*> answers) : answers_(answers) {}

  void read(std::span<const PageTask> tasks, const ReadOptions&, const Observer&) const override {
    Page& page = *tasks.front().page;
    if (answers_.empty()) return;
    const std::string_view doctags = answers_.front();
    answers_ = answers_.subspan(1);
    parse_doctags_page(doctags, page);
    if (doctags.starts_with("<doctag>") && doctags.find("</doctag>") == std::string_view::npos)
      page.report = report_on(page.report.number, {.stop = StopReason::loop});
  }
  Transcript transcribe(const Image&, const ReadOptions&, const Observer&) const override {
    throw std::logic_error("a recording cannot transcribe");
  }
  bool knows_script(std::string_view script) const override { return script == "Latn"; }

 private:
  mutable std::span<char*> answers_;
};

}  // namespace
}  // namespace hushpage

int main(int argc, char** argv) try {
  using namespace hushpage;
  if (argc < 5) return 2;
  const auto source = sources::open_pages(sources::read_input(argv[1]), argv[3]);
  Page page{{std::stoi(argv[2])}};
  const int index = page.report.number - 1;
  const PageImage image = source->render(index, {.reads_text = true});
  const auto evidence = evidence::gather(*source, index, image, evidence::PageOcr(""), {},
                                         evidence::Ocr::where_written);
  const bool reads_crops = argv[4] == std::string_view(kCrops);
  const Replay replay({argv + (reads_crops ? 5 : 4), argv + argc});
  page.width = evidence.frame.width;
  page.height = evidence.frame.height;
  if (reads_crops) {
    page.check.reader = kAutoReader;
    page.blocks = layout::lay_out_page(evidence, page.report.number);
    std::vector<Crop> crops = crops_of(page, evidence);
    for (Crop& crop : crops) {
      cut_out(image.pixels, evidence, page, crop);
      const PageTask task = crop.task();
      replay.read({&task, 1}, {}, {});
    }
    account_for(evidence, take_readings(crops, evidence, page), page);
  } else {
    const PageTask task{&image.pixels, &page};
    replay.read({&task, 1}, {}, {});
    check_reading(replay, task, evidence, {}, {});
  }
  return_to_page(evidence, page);
  const Document document{"replay", {page}};
  std::cout << '[' << write_check_report(document) << ',' << write_docling_json(document) << ']';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
