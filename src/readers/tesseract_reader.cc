#include <algorithm>

#include "evidence/tesseract.h"
#include "readers/reader.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

std::string text_of(const Paragraph& paragraph, char line_end) {
  std::string text;
  for (const std::vector<Word>& line : paragraph) {
    for (const Word& word : line) text += word.text + ' ';
    text.back() = line_end;
  }
  text.pop_back();
  return text;
}

Box box_of(const Paragraph& paragraph, double scale) {
  const Word& first = paragraph.front().front();
  Box box{first.left, first.top, first.right, first.bottom};
  for (const std::vector<Word>& line : paragraph) {
    for (const Word& word : line) {
      box = {std::min(box.left, word.left), std::min(box.top, word.top),
             std::max(box.right, word.right), std::max(box.bottom, word.bottom)};
    }
  }
  return {box.left * scale, box.top * scale, box.right * scale, box.bottom * scale};
}

class TesseractReader final : public Reader {
 public:
  explicit TesseractReader(const std::string& languages) : tesseract_(languages) {}

  Rendering rendering(const ReadOptions&) const override { return {300}; }

  // It knows no tables or forms, so lines stay lines.
  void read(std::span<const PageTask> tasks, const ReadOptions&,
            const Observer& observer) const override {
    for (const PageTask& task : tasks) {
      Page& page = *task.page;
      const double scale = page.width / static_cast<double>(task.pixels->width);
      for (const Paragraph& paragraph : tesseract_.read(*task.pixels, observer)) {
        Block& block = page.blocks.emplace_back(Block{BlockKind::text, text_of(paragraph, '\n')});
        block.regions = {{page.report.number, box_of(paragraph, scale)}};
        block.is_right_to_left = is_mostly_right_to_left(block.text);
      }
    }
  }

  Transcript transcribe(const Image& pixels, const ReadOptions&,
                        const Observer& observer) const override {
    Transcript transcript;
    for (const Paragraph& paragraph : tesseract_.read(pixels, observer)) {
      transcript.text += (transcript.text.empty() ? "" : "\n\n") + text_of(paragraph, '\n');
      for (const std::vector<Word>& line : paragraph)
        transcript.words.insert(transcript.words.end(), line.begin(), line.end());
    }
    return transcript;
  }

 private:
  Tesseract tesseract_;
};

}  // namespace

std::unique_ptr<Reader> load_tesseract_reader(const std::string& languages) {
  return std::make_unique<TesseractReader>(languages);
}

}  // namespace hushpage
