#include "evidence/scrawls.h"

#include "image/warp.h"
#include "text/unicode.h"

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

// A pen goes back over its way. A chart's line crosses each column once.
bool doubles_back(const GreyImage& image, const Box& box) {
  const PixelBox part(box, image);
  std::size_t inked = 0;
  std::size_t crossed_again = 0;
  for (std::size_t x = part.left; x < part.right; ++x) {
    std::size_t crossings = 0;
    for (std::size_t y = part.top; y < part.bottom; ++y)
      crossings +=
          *image.at(x, y) < kInkLevel && (y == part.top || *image.at(x, y - 1) >= kInkLevel) ? 1
                                                                                             : 0;
    inked += crossings > 0 ? 1 : 0;
    crossed_again += crossings > 1 ? 1 : 0;
  }
  return 7 * crossed_again > inked;
}

// How unlike print a mark must be.
struct Strictness {
  double height;  // In ems.
  double ink;     // The most of its box.
  double slant;
};
// A scan's own print is blurred, and its letters touch.
constexpr Strictness kAmongPrint{1.25, 0.35, 0.35};
// Where a text layer holds the print, little else is left.
constexpr Strictness kAlone{0.8, 0.6, 0.2};

bool is_penned(const GreyImage& image, const Box& box, double most_ink, double least_slant) {
  return share_of_ink(image, box) < most_ink && share_of_slanted_edges(image, box) > least_slant;
}

// No print this large has its letters joined.
bool is_of_felt_pen(const GreyImage& image, const Box& mark, double em) {
  return mark.height() > 1.8 * em && mark.width() > 1.8 * mark.height() &&
         is_penned(image, mark, kAlone.ink, kAmongPrint.slant);
}

// A tall loop, or a run of joined letters.
bool is_pen_stroke(const GreyImage& image, const Box& mark, double em, Strictness strictness) {
  const bool is_tall = mark.height() > strictness.height * em && mark.width() > 0.7 * em;
  const bool is_joined = mark.width() > 2 * em && mark.height() > 0.85 * strictness.height * em;
  return (is_tall || is_joined) && mark.width() < 30 * em &&
         (is_penned(image, mark, 1.2 * strictness.ink, strictness.slant) ||
          is_of_felt_pen(image, mark, em));
}

// With the marks that go on from it to either side: its smaller letters, and a second name.
Box whole_scrawl(Box scrawl, const std::vector<Box>& marks, double em) {
  const Box first = scrawl;
  for (Box before; before != scrawl;) {
    before = scrawl;
    for (const Box& mark : marks) {
      if (mark.overlap_across(scrawl) > -1.8 * em &&
          mark.overlap_down(first) > std::min(mark.height(), first.height()) / 3)
        scrawl = scrawl.joined(mark);
    }
  }
  return scrawl;
}

// The sheet's marks, without those of pictures and of words that are plainly print.
std::vector<Box> other_marks(const Sheet& sheet, const std::vector<PageWord>& words, double em) {
  const Affine to_sheet = sheet.to_frame.inverse();
  std::vector<Box> known = sheet.ink.pictures;
  for (const PageWord& word : words) {
    if (word.confidence > (count_code_points(word.text) > 3 ? 0.6F : 0.8F) && word.size < 1.3 * em)
      known.push_back(to_sheet.bounds(word.box.padded(0.2 * em, 0.2 * em)));
  }
  em *= to_sheet.magnification();
  std::vector<Box> marks = sheet.ink.marks;
  std::erase_if(marks, [&](const Box& mark) {
    return std::max(mark.width(), mark.height()) < 0.15 * em || mark.height() > 9 * em ||
           std::ranges::any_of(known, [&](const Box& box) { return box.joined(mark) == box; });
  });
  return sheet.writing_among(std::move(marks));
}

// With the pieces that a rule has cut off, and those that OCR took for a short or doubtful word.
Box with_loose_ends(const Box& scrawl, const Sheet& sheet, const std::vector<PageWord>& words,
                    double em) {
  Box whole = scrawl;
  for (const Box& mark : sheet.ink.marks) {
    if (mark.shared_area(scrawl.padded(em / 3, em / 2)) <= 0 ||
        mark.width() > 1.5 * scrawl.width() || mark.height() > 4 * em)
      continue;
    const Point middle = sheet.to_frame(mark.centre());
    if (std::ranges::none_of(words, [&](const PageWord& word) {
          return word.confidence > 0.7F && word.text.size() > 2 &&
                 word.box.padded(0, word.size / 5).contains(middle);
        }))
      whole = whole.joined(mark);
  }
  return whole;
}

}  // namespace

std::vector<Scrawl> scrawls_on(const Sheet& sheet, const std::vector<PageWord>& words, double em) {
  constexpr std::size_t kWordsOfAScan = 8;
  constexpr double kTallest = 6;             // In ems, of one that nothing announces.
  constexpr std::size_t kMostStrokes = 200;  // More are a drawing's.
  std::vector<double> sizes;
  for (const PageWord& word : words) {
    if (word.confidence > 0.8F) sizes.push_back(word.size);
  }
  const bool is_scan = sizes.size() >= kWordsOfAScan || em == 0;
  const Strictness strictness = is_scan ? kAmongPrint : kAlone;
  if (is_scan) em = sizes.empty() ? sheet.frame.height / 60 : median_of(sizes);
  const std::vector<Box> marks = other_marks(sheet, words, em);
  em /= sheet.to_frame.magnification();
  const GreyImage& image = sheet.ink.writing;
  std::vector<Box> strokes;
  std::ranges::copy_if(marks, std::back_inserter(strokes),
                       [&](const Box& mark) { return is_pen_stroke(image, mark, em, strictness); });
  if (strokes.size() > kMostStrokes) return {};
  std::vector<Box> parts;
  parts.reserve(strokes.size());
  for (const Box& stroke : strokes) parts.push_back(whole_scrawl(stroke, marks, em));
  std::vector<Scrawl> scrawls;
  for (const Box& group : group_marks(parts, 0, 0)) {
    if (group.width() < 2 * em || group.width() > std::min(24 * em, 12 * group.height()) ||
        group.height() > 9 * em ||
        !(is_penned(image, group, strictness.ink, strictness.slant) ||
          is_of_felt_pen(image, group, em)))
      continue;
    const bool has_flourish = std::ranges::any_of(strokes, [&](const Box& stroke) {
      return group.contains(stroke.centre()) && stroke.width() > 2 * em &&
             stroke.height() > 1.2 * em;
    });
    scrawls.push_back({sheet.to_frame.bounds(with_loose_ends(group, sheet, words, em)),
                       has_flourish && doubles_back(image, group) &&
                           group.width() > 1.5 * group.height() && group.height() < kTallest * em &&
                           is_penned(image, group, 0.25, 0.42)});
  }
  return scrawls;
}

}  // namespace hushpage::evidence
