#include "sources/pages/slips.h"

#include <sstream>

#include "base/limits.h"
#include "evidence/lettering.h"
#include "sources/pages/new_pages.h"

namespace hushpage::pages {
namespace {

// `room` is in line heights.
std::vector<std::string> wrapped(const std::string& paragraph, double room) {
  std::vector<std::string> lines;
  std::istringstream words(paragraph);
  for (std::string word; words >> word;) {
    if (lines.empty() || evidence::label_width(lines.back() + ' ' + word) > room) {
      lines.push_back(word);
    } else {
      lines.back() += ' ' + word;
    }
  }
  return lines;
}

}  // namespace

Slip slip_of(const Page& like, double pixels_per_unit, const std::vector<std::string>& paragraphs) {
  const double scale =
      std::min(pixels_per_unit, std::sqrt(limits::kRenderPixels / (like.width * like.height)));
  const auto pixels = [&](double length) {
    return static_cast<std::size_t>(std::max(std::ceil(length * scale), 1.0));
  };
  Slip slip{{{{like.report.number}, like.width, like.height}},
            {Image(pixels(like.width), pixels(like.height), 255), like.width, like.height}};
  const double line = std::min(like.width / 30, like.height / 20);
  const double room = 0.8 * like.width;
  double top = 0.3 * like.height;
  for (const std::string& paragraph : paragraphs) {
    if (paragraph.empty()) continue;
    Block& block = slip.record.page.blocks.emplace_back();
    for (const std::string& text : wrapped(paragraph, room / line)) {
      const double width = std::min(evidence::label_width(text) * line, room);
      const PlacedWord& word = slip.record.words.emplace_back(
          PlacedWord{text, {(like.width - width) / 2, top}, width, line, 0, line});
      evidence::write_label(slip.image.pixels, text, slip.image.to_pixels()(word.ink()), {0, 0, 0});
      block.text += block.text.empty() ? "" : " ";
      block.words.push_back(
          {{block.text.size(), block.text.size() + text.size()}, slip.record.words.size() - 1});
      block.text += text;
      top += 1.2 * line;
    }
    top += line;
  }
  return slip;
}

pdf::NewPage slip_page(const std::vector<std::string>& paragraphs) {
  const Slip slip = slip_of({{1}, 595, 842}, 200.0 / 72, paragraphs);
  return picture_page({slip.record, {}, cover_of(slip.record, {}), slip.image});
}

std::string reason_line(const std::string& reason) {
  return reason.empty() ? "" : "Reason: " + reason;
}

}  // namespace hushpage::pages
