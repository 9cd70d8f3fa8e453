#include "evidence/scrawls.h"

#include <cstdio>

#include "image/warp.h"

namespace hushpage::evidence {
namespace {

// Most of print's edges are level or upright. Of a pen's, half or more run at a slant.
double share_of_slanted_edges(const GreyImage& image, const Box& box) {
  constexpr std::size_t kStep = 2;  // Over one pixel, every edge of a fax is a stair.
  const PixelBox part(box.padded(2, 2), image);
  double slanted = 0;
  double all = 1;
  for (std::size_t y = part.top; y + kStep < part.bottom; ++y) {
    for (std::size_t x = part.left; x + kStep < part.right; ++x) {
      const int falling = *image.at(x + kStep, y + kStep) - *image.at(x, y);
      const int rising = *image.at(x + kStep, y) - *image.at(x, y + kStep);
      const int across =
          std::abs(falling + rising + 2 * (*image.at(x + kStep, y + 1) - *image.at(x, y + 1)));
      const int down =
          std::abs(falling - rising + 2 * (*image.at(x + 1, y + kStep) - *image.at(x + 1, y)));
      all += across + down;
      slanted += 3 * std::min(across, down) > std::max(across, down) ? across + down : 0;
    }
  }
  return slanted / all;
}

// A tall loop, or a run of joined letters.
bool is_pen_stroke(const GreyImage& image, const Box& mark, double em) {
  const bool is_tall = mark.height() > 0.95 * em && mark.width() > 0.4 * em;
  const bool is_joined = mark.width() > 1.5 * em && mark.height() > 0.5 * em;
  return (is_tall || is_joined) && mark.height() < 9 * em && mark.width() < 30 * em &&
         share_of_ink(image, mark) < 0.5 && share_of_slanted_edges(image, mark) > 0.42;
}

}  // namespace

std::vector<Scrawl> scrawls_on(const Sheet& sheet, const std::vector<PageWord>& words, double em) {
  constexpr std::size_t kWordsOfAPage = 8;
  const Affine to_sheet = sheet.to_frame.inverse();
  std::vector<double> sizes;
  for (const PageWord& word : words) {
    if (word.confidence > 0.8F) sizes.push_back(word.size);
  }
  if (sizes.size() >= kWordsOfAPage || em == 0) em = median_of(sizes);
  if (em == 0) em = sheet.frame.height / 60;
  std::vector<Box> print;
  for (const PageWord& word : words) {
    if (word.confidence > 0.8F && word.size < 1.3 * em)
      print.push_back(to_sheet.bounds(word.box.padded(0.2 * em, 0.2 * em)));
  }
  em *= to_sheet.magnification();
  const GreyImage& image = sheet.ink.writing;
  std::vector<Box> marks = sheet.writing_among(sheet.ink.marks);
  std::erase_if(marks, [&](const Box& mark) {
    const auto holds = [&](const Box& box) { return box.joined(mark) == box; };
    return std::max(mark.width(), mark.height()) < 0.15 * em || mark.height() > 9 * em ||
           std::ranges::any_of(print, holds) || std::ranges::any_of(sheet.ink.pictures, holds);
  });
  std::vector<Box> strokes;
  std::ranges::copy_if(marks, std::back_inserter(strokes),
                       [&](const Box& mark) { return is_pen_stroke(image, mark, em); });
  if (strokes.empty()) return {};
  std::vector<Scrawl> scrawls;
  for (const Box& group : group_marks(marks, 2 * em, 0)) {
    double widest = 0;
    double tallest = 0;
    for (const Box& stroke : strokes) {
      if (!group.contains(stroke.centre())) continue;
      widest = std::max(widest, stroke.width());
      tallest = std::max(tallest, stroke.height());
    }
    if (widest == 0 || group.width() < 1.8 * em) continue;
    if (getenv("DBG")) {
      const Box f = sheet.to_frame.bounds(group);
      fprintf(
          stderr,
          "scrawl %.0f,%.0f %.1fx%.1f widest %.1f tallest %.1f ink %.2f slant %.2f stroke %.2f\n",
          f.left, f.top, group.width() / em, group.height() / em, widest / em, tallest / em,
          share_of_ink(image, group), share_of_slanted_edges(image, group),
          stroke_of(image, group) / em);
    }
    if (group.width() > 30 * em || group.height() > 9 * em ||
        share_of_slanted_edges(image, group) < 0.42)
      continue;
    scrawls.push_back({sheet.to_frame.bounds(group), widest > 2 * em && tallest > 1.2 * em &&
                                                         group.width() > 1.5 * group.height() &&
                                                         share_of_ink(image, group) < 0.25});
  }
  return scrawls;
}

}  // namespace hushpage::evidence
