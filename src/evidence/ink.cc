#include "evidence/ink.h"

#include <map>
#include <span>

#include "base/arithmetic.h"
#include "evidence/mark_shapes.h"
#include "evidence/pix.h"
#include "evidence/shading.h"
#include "image/warp.h"

namespace hushpage::evidence {
namespace {

int odd_pixels(double length) { return 2 * static_cast<int>(length / 2) + 1; }

// Where there is contrast, the ground is the tone that most pixels are near.
bool has_dark_ground(const GreyImage& luma) {
  constexpr std::size_t kSide = 48;
  std::size_t dark = 0;
  std::size_t light = 0;
  for (std::size_t y = 0; y < luma.height; y += 5) {
    for (std::size_t x = 0; x < luma.width; x += kSide) {
      const std::span run(luma.at(x, y), std::min(kSide, luma.width - x));
      const auto [low, high] = std::ranges::minmax(run);
      if (high - low < 64) continue;
      const auto darker = static_cast<std::size_t>(std::ranges::count_if(
          run, [middle = (low + high) / 2](int value) { return value < middle; }));
      ++(2 * darker > run.size() ? dark : light);
    }
  }
  return dark > 2 * light && 2 * static_cast<std::size_t>(std::ranges::count_if(
                                     luma.bytes, [](int value) { return value < 160; })) >
                                 luma.bytes.size();
}

// Most of the page is white, and a good part has one middle tone. Shade would have many.
bool has_mid_tone_panel(const GreyImage& luma) {
  constexpr std::size_t kStep = 7;
  constexpr std::size_t kTonesInBin = 8;
  std::array<std::size_t, 256 / kTonesInBin> bins{};
  for (std::size_t i = 0; i < luma.bytes.size(); i += kStep) ++bins[luma.bytes[i] / kTonesInBin];
  const std::size_t all = luma.bytes.size() / kStep;
  for (std::size_t bin = 72 / kTonesInBin; bin < 176 / kTonesInBin; ++bin) {
    const std::size_t peak = bins[bin] + bins[bin + 1];
    if (30 * peak > all && peak > 5 * (bins[bin - 2] + bins[bin + 3]))
      return 2 * (bins[30] + bins[31]) > all;
  }
  return false;
}

// The lightest tone of each block, closed over anything up to a twelfth of the page.
GreyImage paper_of(const GreyImage& luma, std::size_t block) {
  GreyImage lightest(divide_up(luma.width, block), divide_up(luma.height, block));
  std::vector<std::uint8_t> columns;
  for (std::size_t row = 0; row < lightest.height; ++row) {
    columns.assign(lightest.width * block, 0);
    for (std::size_t y = row * block; y < std::min((row + 1) * block, luma.height); ++y)
      std::transform(luma.at(0, y), luma.at(0, y) + luma.width, columns.begin(), columns.begin(),
                     [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
    for (std::size_t x = 0; x < lightest.width; ++x)
      *lightest.at(x, row) = std::ranges::max(std::span(&columns[x * block], block));
  }
  return grey_of(own(pixCloseGray(pix_of(lightest).get(), 21, 21)));
}

// Unlike a panel or a picture, a shadow falls in from the edge.
bool has_deep_shadow(const GreyImage& paper, int darkest, int lightest) {
  const auto is_shaded = [&](int tone) { return tone >= darkest && tone < lightest; };
  std::size_t on_rim = 0;
  for (std::size_t x = 0; x < paper.width; ++x)
    on_rim += std::ranges::count_if(std::array{*paper.at(x, 0), *paper.at(x, paper.height - 1)},
                                    is_shaded);
  for (std::size_t y = 0; y < paper.height; ++y)
    on_rim += std::ranges::count_if(std::array{*paper.at(0, y), *paper.at(paper.width - 1, y)},
                                    is_shaded);
  return 2 * on_rim > paper.width + paper.height &&
         4 * std::ranges::count_if(paper.bytes, is_shaded) > std::ssize(paper.bytes);
}

double share_of_dark(const GreyImage& image, const PixelBox& part) {
  std::size_t ink = 0;
  for (std::size_t y = part.top; y < part.bottom; ++y)
    ink += std::ranges::count_if(std::span(image.at(part.left, y), part.width()),
                                 [](int value) { return value < kInkLevel; });
  return static_cast<double>(ink) / std::max(part.box().area(), 1.0);
}

// Text and rules that lie close to a panel get joined to it.
PixelBox solid_core(const GreyImage& image, PixelBox part) {
  const auto is_sparse = [&](std::size_t PixelBox::*edge, std::size_t value) {
    PixelBox strip = part;
    strip.*edge = value;
    return !part.empty() && share_of_dark(image, strip) < 0.7;
  };
  while (is_sparse(&PixelBox::bottom, part.top + 1)) ++part.top;
  while (is_sparse(&PixelBox::top, part.bottom - 1)) --part.bottom;
  while (is_sparse(&PixelBox::right, part.left + 1)) ++part.left;
  while (is_sparse(&PixelBox::left, part.right - 1)) --part.right;
  return part;
}

GreyImage cut(const GreyImage& image, const PixelBox& part) {
  const Box box = part.box();
  return warp(image, Affine::shift(-box.left, -box.top), box.width(), box.height());
}

// Makes a flat panel white and its text dark. False if it is not flat.
bool clear_flat_panel(GreyImage& image, const PixelBox& part) {
  constexpr int kFlat = 24;
  std::vector<std::uint8_t> tones = cut(image, part).bytes;
  std::ranges::nth_element(tones, tones.begin() + std::ssize(tones) / 2);
  const int ground = tones[tones.size() / 2];
  const auto lighter =
      std::ranges::count_if(tones, [&](int tone) { return tone > ground + kFlat; });
  const auto darker = std::ranges::count_if(tones, [&](int tone) { return tone < ground - kFlat; });
  if (5 * (lighter + darker) > 2 * std::ssize(tones)) return false;
  const int ink = lighter > darker ? 255 : 0;
  const PixelBox with_rim(part.box().padded(2, 2), image);
  const Box inside = part.box().padded(-2, -2);
  for (std::size_t y = with_rim.top; y < with_rim.bottom; ++y) {
    for (std::size_t x = with_rim.left; x < with_rim.right; ++x) {
      const int darkness = ink == ground ? 0 : 255 * (*image.at(x, y) - ground) / (ink - ground);
      const bool is_inside = inside.contains({static_cast<double>(x), static_cast<double>(y)});
      *image.at(x, y) =
          static_cast<std::uint8_t>(is_inside && darkness > kFlat ? 255 - darkness : 255);
    }
  }
  return true;
}

// Keeps only the strokes on an uneven ground: a photograph, a shadow, the desk around a sheet.
void keep_strokes(GreyImage& image, const PixelBox& part, const GreyImage& mask, double letter) {
  const int window = odd_pixels(std::max(letter, 3.0));
  const GreyImage ground =
      grey_of(own(pixCloseGray(pix_of(cut(image, part)).get(), window, window)));
  for (std::size_t y = part.top; y < part.bottom; ++y) {
    for (std::size_t x = part.left; x < part.right; ++x) {
      const int tone = *ground.at(x - part.left, y - part.top);
      if (*mask.at(x, y) == 0)
        *image.at(x, y) =
            static_cast<std::uint8_t>(255 - 255 * (tone - *image.at(x, y)) / std::max(tone, 128));
    }
  }
}

void clear_panels(const PixPointer& mask, double letter, Ink& ink) {
  const int stroke = odd_pixels(letter);
  const PixPointer closed = own(pixCloseSafeCompBrick(nullptr, mask.get(), stroke, stroke));
  const PixPointer panels =
      own(pixOpenCompBrick(nullptr, closed.get(), odd_pixels(5 * letter), odd_pixels(2 * letter)));
  // Dense text closes into a block too, but has no thick stroke.
  const PixPointer thick = own(
      pixOpenCompBrick(nullptr, mask.get(), odd_pixels(4 * letter), odd_pixels(0.4 * letter + 1)));
  const std::vector<Box> parts =
      parts_of(own(pixSeedfillBinary(nullptr, thick.get(), panels.get(), 8)));
  GreyImage solid;
  for (const Box& box : parts) {
    const PixelBox whole(box, ink.writing);
    const PixelBox core = solid_core(ink.writing, whole);
    if (core.box().height() >= 2 * letter && core.box().width() >= 4 * letter &&
        share_of_dark(ink.writing, core) > 0.6 && clear_flat_panel(ink.writing, core)) {
      ink.rules.insert(ink.rules.end(),
                       {{box.left, core.box().top - 1, box.right, core.box().top + 1},
                        {box.left, core.box().bottom - 1, box.right, core.box().bottom + 1}});
      continue;
    }
    if (solid.bytes.empty()) {
      const PixPointer blocks = own(
          pixOpenCompBrick(nullptr, mask.get(), odd_pixels(2 * letter), odd_pixels(2 * letter)));
      solid = grey_of(own(pixDilateCompBrick(nullptr, blocks.get(), 3 * stroke, 3 * stroke)));
    }
    if (share_of_dark(solid, whole) == 0) continue;
    keep_strokes(ink.writing, whole, solid, letter);
    const Box page = extent_of(ink.writing);
    const bool is_surround = box.width() > 0.9 * page.right || box.height() > 0.9 * page.bottom;
    if (!is_surround || share_of_dark(solid, whole) > 0.5) ink.pictures.push_back(box);
  }
}

void erase_where(const PixPointer& mask, const Box& box, GreyImage& image) {
  const PixelBox part(box, image);
  for (std::size_t y = part.top; y < part.bottom; ++y) {
    const l_uint32* row = pixGetData(mask.get()) + y * pixGetWpl(mask.get());
    for (std::size_t x = part.left; x < part.right; ++x) {
      if ((row[x / 32] >> (31 - x % 32) & 1U) != 0) *image.at(x, y) = 255;
    }
  }
}

// The tops of a blurred line's letters also make a long run, which is paler between them.
bool is_evenly_dark(const GreyImage& image, const Box& box) {
  constexpr double kEven = 45;
  const PixelBox part(box, image);
  std::vector<double> darkest(part.width(), 255);
  for (std::size_t y = part.top; y < part.bottom; ++y) {
    for (std::size_t x = 0; x < part.width(); ++x)
      darkest[x] = std::min<double>(darkest[x], *image.at(part.left + x, y));
  }
  const double usual = median_of(darkest);
  return 8 * std::ranges::count_if(darkest, [&](double tone) { return tone > usual + kEven; }) <
         std::ssize(darkest);
}

// The strokes that cross a level rule stay, as the tail of a "y" on a line does.
void erase_level_rule(const PixPointer& mask, const Box& box, double letter, GreyImage& image) {
  const PixelBox part(box, image);
  for (std::size_t x = part.left; x < part.right; ++x) {
    const auto is_rule = [&](std::size_t y) {
      return (pixGetData(mask.get())[y * pixGetWpl(mask.get()) + x / 32] >> (31 - x % 32) & 1U) !=
             0;
    };
    std::size_t top = part.top;
    std::size_t bottom = part.bottom;
    while (top < bottom && !is_rule(top)) ++top;
    while (top < bottom && !is_rule(bottom - 1)) --bottom;
    const auto beyond = static_cast<std::size_t>(letter / 12);
    const bool is_crossed = top > beyond && bottom + beyond < image.height &&
                            *image.at(x, top - 1 - beyond) < kInkLevel &&
                            *image.at(x, bottom + beyond) < kInkLevel;
    for (std::size_t y = top; y < bottom && !is_crossed; ++y) *image.at(x, y) = 255;
  }
}

// Whether it found any.
bool clear_rules(const PixPointer& mask, double letter, Ink& ink) {
  const auto straight = [&](bool is_across, double length) {
    const int waver = odd_pixels(letter / 8 + 1);  // What is left of the skew.
    const PixPointer thick =
        own(pixDilateBrick(nullptr, mask.get(), is_across ? 1 : waver, is_across ? waver : 1));
    const PixPointer runs =
        own(pixOpenCompBrick(nullptr, thick.get(), is_across ? odd_pixels(length) : 1,
                             is_across ? 1 : odd_pixels(length)));
    return own(pixDilateBrick(nullptr, runs.get(), 3, 3));
  };
  const std::size_t known = ink.rules.size();
  // A row of touching letters can hold a long run as well, but has ink on both sides of it.
  const auto is_clear_beside = [&](const Box& box) {
    const Box above{box.left, box.top - letter / 3, box.right, box.top};
    const Box below{box.left, box.bottom, box.right, box.bottom + letter / 3};
    return share_of_ink(ink.writing, above) + share_of_ink(ink.writing, below) < 0.18 ||
           (box.width() > 12 * letter && is_evenly_dark(ink.writing, box));
  };
  const PixPointer across = straight(true, 8 * letter);
  for (const Box& box : parts_of(across)) {
    if (box.height() > letter / 2 + 4 + box.width() / 30 || !is_clear_beside(box)) continue;
    erase_level_rule(across, box, letter, ink.writing);
    ink.rules.push_back(box);
  }
  const std::vector<Box> level_rules = ink.rules;
  const PixPointer down = straight(false, 2.6 * letter);
  for (const Box& box : parts_of(down)) {
    const auto meets = [&](double y) {
      return std::ranges::any_of(level_rules, [&](const Box& rule) {
        return rule.padded(4, 4).contains({box.centre().x, y});
      });
    };
    const bool is_thin = box.width() <= letter / 2 + 4 + box.height() / 30;
    // The stem of a large letter is as long as the side of a cell.
    if (!is_thin || !(box.height() > 14 * letter || (meets(box.top) && meets(box.bottom))))
      continue;
    erase_where(down, box, ink.writing);
    ink.rules.push_back(box);
  }
  return ink.rules.size() > known;
}

// Punched holes, older black boxes and short lines to write on. Whether it found any.
bool clear_blots_and_blanks(double letter, Ink& ink) {
  bool has_found = false;
  for (const Box& mark : ink.marks) {
    const bool is_blank = mark.width() > 3.5 * letter && mark.height() < 0.45 * letter;
    if (!is_blank && !is_solid(ink.writing, mark, 2.5 * letter)) continue;
    has_found = true;
    if (is_blank) ink.rules.push_back(mark);
    if (is_solid(ink.writing, mark, 6 * letter)) ink.pictures.push_back(mark);
    // Only its thick part goes, since letters may touch it.
    const PixelBox part(mark, ink.writing);
    const int side = is_blank ? 1 : odd_pixels(0.6 * letter);
    const PixPointer thick = own(
        pixOpenBrick(nullptr, darker_than(cut(ink.writing, part), kInkLevel).get(), side, side));
    const GreyImage is_kept = grey_of(own(pixDilateBrick(nullptr, thick.get(), side, side)));
    for (std::size_t y = 0; y < part.height(); ++y) {
      for (std::size_t x = 0; x < part.width(); ++x) {
        if (*is_kept.at(x, y) == 0) *ink.writing.at(part.left + x, part.top + y) = 255;
      }
    }
  }
  return has_found;
}

}  // namespace

// A dotted line is a long row of marks of one size, and may outnumber a form's letters.
std::vector<Box> without_dotted_lines(std::vector<Box> marks) {
  constexpr std::size_t kFewestDots = 16;
  constexpr double kSlack = 1.5;
  std::ranges::sort(marks, {}, &Box::left);
  std::vector<std::size_t> row_of(marks.size());
  std::vector<std::size_t> lengths;
  std::multimap<double, std::size_t> ends;  // Each row's last mark, by its top.
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const Box& mark = marks[i];
    row_of[i] = lengths.size();
    for (auto end = ends.lower_bound(mark.top - kSlack);
         end != ends.end() && end->first <= mark.top + kSlack; end = ends.erase(end)) {
      const Box& last = marks[end->second];
      if (std::abs(last.width() - mark.width()) <= kSlack &&
          std::abs(last.height() - mark.height()) <= kSlack &&
          mark.left - last.right <= 3 * mark.width())
        row_of[i] = row_of[end->second];
    }
    if (row_of[i] == lengths.size()) lengths.push_back(0);
    ++lengths[row_of[i]];
    ends.emplace(mark.top, i);
  }
  std::vector<Box> others;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (lengths[row_of[i]] < kFewestDots) others.push_back(marks[i]);
  }
  return others;
}

GreyImage luma_of(const Image& image) {
  GreyImage luma(image.width, image.height);
  const std::uint8_t* rgb = image.bytes.data();
  for (std::uint8_t& value : luma.bytes) {
    value = static_cast<std::uint8_t>((77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8);
    rgb += Image::kChannels;
  }
  return luma;
}

GreyImage level_paper(const Image& image) {
  GreyImage luma = luma_of(image);
  if (has_dark_ground(luma)) {
    for (std::uint8_t& value : luma.bytes) value = 255 - value;
  }
  const std::size_t block = std::max<std::size_t>(std::max(luma.width, luma.height) / 256, 4);
  const GreyImage paper = paper_of(luma, block);
  // A ground that is darker still is no paper in shade, but a panel.
  constexpr int kNearlyWhite = 240;
  constexpr int kDarkPanel = 90;
  const int lightest = std::max<int>(std::ranges::max(paper.bytes), 2);
  constexpr int kDeepestShadow = 45;
  const bool has_shadow = has_deep_shadow(paper, kDeepestShadow, lightest * 11 / 20);
  const int darkest = has_shadow                 ? kDeepestShadow
                      : has_mid_tone_panel(luma) ? kNearlyWhite
                                                 : lightest * 11 / 20;
  const int panel = has_shadow ? 0 : kDarkPanel * lightest / 255;
  for (std::size_t y = 0; y < luma.height; ++y) {
    for (std::size_t column = 0; column < paper.width; ++column) {
      const int ground = *paper.at(column, y / block);
      // A dark banner must stay even, whether or not there is light text nearby.
      const int tone = ground < panel ? lightest : std::max(ground, darkest);
      if (tone == 255) continue;
      const int gain = (255 << 8) / tone + 1;
      for (std::uint8_t& value :
           std::span(luma.at(column * block, y), std::min(block, luma.width - column * block)))
        value = static_cast<std::uint8_t>(std::min(value * gain >> 8, 255));
    }
  }
  return luma;
}

std::vector<Box> marks_of(const GreyImage& levelled) {
  return parts_of(darker_than(levelled, kInkLevel));
}

// The median, with each mark weighed by its size so that dust counts for little.
double letter_of(const std::vector<Box>& marks, const Box& page) {
  std::vector<double> sides;
  double total = 0;
  const double longer = std::max(page.width(), page.height());
  for (const Box& mark : without_dotted_lines(marks)) {
    const double side = std::min(mark.width(), mark.height());
    if (side < std::max(3.0, longer / 900) || side > std::max(longer / 12, 80.0)) continue;
    sides.push_back(side);
    total += side;
  }
  std::ranges::sort(sides);
  double sum = 0;
  const auto middle =
      std::ranges::find_if(sides, [&](double side) { return (sum += side) >= total / 2; });
  return middle == sides.end() ? 0 : *middle;
}

Ink separate_ink(GreyImage levelled, double letter) {
  Ink ink{std::move(levelled)};
  PixPointer mask = darker_than(ink.writing, kInkLevel);
  int is_empty = 0;
  pixZero(mask.get(), &is_empty);
  if (is_empty != 0) return ink;
  clear_panels(mask, letter, ink);
  clear_shading(ink.writing, letter);
  mask = darker_than(ink.writing, kInkLevel);
  if (clear_rules(mask, letter, ink)) mask = darker_than(ink.writing, kInkLevel);
  ink.marks = parts_of(mask);
  if (clear_blots_and_blanks(letter, ink)) ink.marks = marks_of(ink.writing);
  for (const Box& code : striped_areas(ink.marks, letter)) {
    erase_box(code.padded(1, 1), ink);
    ink.pictures.push_back(code);
  }
  ink.postal_codes = postal_codes_among(ink.marks);
  for (const Box& code : ink.postal_codes) erase_box(code.padded(1, 1), ink);
  return ink;
}

void erase_box(const Box& box, Ink& ink) {
  const PixelBox part(box, ink.writing);
  for (std::size_t y = part.top; y < part.bottom && !part.empty(); ++y)
    std::fill_n(ink.writing.at(part.left, y), part.width(), 255);
  std::erase_if(ink.marks, [&](const Box& mark) { return part.box().joined(mark) == part.box(); });
}

double share_of_ink(const GreyImage& image, const Box& box) {
  return share_of_dark(image, PixelBox(box, image));
}

// A stroke's area over half of its outline.
double stroke_of(const GreyImage& image, const Box& box) {
  const PixelBox part(box.padded(1, 1), image);
  double area = 0;
  double outline = 0;
  for (std::size_t y = part.top + 1; y < part.bottom; ++y) {
    for (std::size_t x = part.left + 1; x < part.right; ++x) {
      const int tone = *image.at(x, y);
      area += tone < kInkLevel ? 255 - tone : 0;
      const int across = tone - *image.at(x - 1, y);
      const int down = tone - *image.at(x, y - 1);
      outline += std::sqrt(across * across + down * down);
    }
  }
  return 2 * area / std::max(outline, 1.0);
}

std::vector<Box> group_marks(const std::vector<Box>& marks, double across, double down) {
  if (marks.empty()) return {};
  Box all = marks.front();
  for (const Box& mark : marks) all = all.joined(mark);
  const Affine onto = Affine::shift(across - all.left, down - all.top);
  const PixPointer sheet = own(pixCreate(static_cast<int>(all.width() + 2 * across + 2),
                                         static_cast<int>(all.height() + 2 * down + 2), 1));
  for (const Box& mark : marks) {
    const Box box = onto.bounds(mark).padded(across / 2, down / 2);
    pixRasterop(sheet.get(), static_cast<int>(box.left), static_cast<int>(box.top),
                static_cast<int>(std::lround(box.width())),
                static_cast<int>(std::lround(box.height())), PIX_SET, nullptr, 0, 0);
  }
  std::vector<Box> groups = parts_of(sheet);
  for (Box& group : groups) group = onto.inverse().bounds(group).padded(-across / 2, -down / 2);
  return groups;
}

}  // namespace hushpage::evidence
