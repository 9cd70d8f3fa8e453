// The words that OCR finds on a page, line by line and in the order of its layout.

#include "base/in_order.h"
#include "base/platform.h"
#include "evidence/gather.h"
#include "evidence/scan.h"
#include "layout/layout.h"
#include "readers/checked_reading.h"
#include "readers/reader.h"
#include "sandbox/scope.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using evidence::Evidence;

// The words of each paragraph, list item or table.
std::vector<layout::WordIds> paragraphs_of(const Page& page) {
  std::vector<layout::WordIds> paragraphs;
  for_each_block(page.blocks, [&](const Block& block) {
    layout::WordIds words = layout::words_in(block);
    words.erase(std::ranges::unique(words).begin(), words.end());
    if (!words.empty()) paragraphs.push_back(std::move(words));
  });
  return paragraphs;
}

std::string lines_of(const Evidence& evidence, const layout::WordIds& words) {
  std::string text;
  const Box* before = nullptr;
  for (const std::size_t id : words) {
    const Box& box = evidence.words[id].box;
    if (before != nullptr)
      text += 2 * before->overlap_down(box) > std::min(before->height(), box.height()) ? ' ' : '\n';
    text += evidence.words[id].text;
    before = &box;
  }
  return text;
}

class OcrReader final : public Reader {
 public:
  OcrReader(std::shared_ptr<const evidence::PageOcr> ocr, int threads)
      : ocr_(std::move(ocr)), threads_(threads) {}

  std::size_t batch_size(const ReadOptions&) const override {
    return threads_ > 1 ? 2 * threads_ : 1;
  }

  Rendering rendering(const ReadOptions&) const override { return {300}; }

  // Lines stay lines, in a table too.
  void read(std::span<const PageTask> tasks, const ReadOptions&,
            const Observer& observer) const override {
    for (const PageTask& task : tasks) {
      Page& page = *task.page;
      const auto [evidence, laid_out] = lay_out(*task.pixels, observer);
      const double scale = page.width / evidence.width;
      for (const layout::WordIds& words : paragraphs_of(laid_out)) {
        Box box = bounds_of(evidence.words[words[0]].outline);
        for (const std::size_t id : words) box = box.joined(bounds_of(evidence.words[id].outline));
        Block& block = page.blocks.emplace_back(Block{BlockKind::text, lines_of(evidence, words)});
        block.regions = {{page.report.number, Affine::scale(scale, scale).bounds(box)}};
        block.is_right_to_left = is_mostly_right_to_left(block.text);
      }
      page.report = {page.report.number, laid_out.report.status, laid_out.report.problem};
      page.check.ocr_engine = evidence.ocr_engine;
    }
  }

  Transcript transcribe(const Image& pixels, const ReadOptions&,
                        const Observer& observer) const override {
    const auto [evidence, page] = lay_out(pixels, observer);
    Transcript transcript{.page = page.report, .ocr_engine = evidence.ocr_engine};
    for (const layout::WordIds& words : paragraphs_of(page)) {
      transcript.text += (transcript.text.empty() ? "" : "\n\n") + lines_of(evidence, words);
      for (const std::size_t id : words) {
        const evidence::PageWord& word = evidence.words[id];
        const auto [left, top, right, bottom] = bounds_of(word.outline);
        transcript.words.push_back({word.text, left, top, right, bottom, word.confidence});
      }
    }
    return transcript;
  }

  std::vector<Transcript> transcribe_all(std::span<const Image> images, const ReadOptions& options,
                                         const Observer& observer) const override {
    InOrder<Transcript> read(
        images.size(), threads_, observer,
        [&, job = sandbox::Scope::job()](std::size_t i, const Observer& watcher) {
          const sandbox::Scope time(job, watcher);
          return transcribe(images[i], options, watcher);
        });
    std::vector<Transcript> transcripts;
    while (transcripts.size() < images.size()) transcripts.push_back(read.next());
    return transcripts;
  }

 private:
  std::pair<Evidence, Page> lay_out(const Image& pixels, const Observer& observer) const {
    const sandbox::Scope time(sandbox::Scope::job(), observer);
    Evidence evidence{static_cast<double>(pixels.width), static_cast<double>(pixels.height)};
    evidence::read_scan(pixels, *ocr_, {}, observer, evidence);
    mark_gaps(evidence);
    Page page{{1}, evidence.frame.width, evidence.frame.height, layout::lay_out_page(evidence, 1)};
    account_for(evidence, {}, page);
    return {std::move(evidence), std::move(page)};
  }

  std::shared_ptr<const evidence::PageOcr> ocr_;
  int threads_;
};

}  // namespace

std::unique_ptr<Reader> make_ocr_reader(std::shared_ptr<const evidence::PageOcr> ocr, int threads) {
  return std::make_unique<OcrReader>(std::move(ocr), threads > 0 ? threads : usable_cpus());
}

}  // namespace hushpage
