#include "evidence/faint_ink.h"

#include <span>

#include "base/arithmetic.h"
#include "evidence/banners.h"
#include "evidence/pix.h"
#include "evidence/sheet.h"
#include "image/colours.h"
#include "image/warp.h"

namespace hushpage::evidence {
namespace {

// Of 255. Print that shows through from a sheet's back stays below the first.
constexpr int kFaintest = 16;
constexpr int kFullContrast = 160;

int quantile(std::vector<std::uint8_t>& values, double share) {
  const auto at =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

// The usual colour of each block of the page, and how far from that its grain reaches.
class Grounds {
 public:
  explicit Grounds(const Image& image)
      : side_(std::max<std::size_t>(std::max(image.width, image.height) / 40, 48)),
        colours_(divide_up(image.width, side_), divide_up(image.height, side_)),
        grains_(colours_.width, colours_.height) {
    for (std::size_t y = 0; y < colours_.height; ++y) {
      for (std::size_t x = 0; x < colours_.width; ++x) measure(image, x, y);
    }
    // A block that is full of print would take that for its grain.
    grains_ = grey_of(own(pixErodeGray(pix_of(grains_).get(), 5, 5)));
  }

  /// For each pixel: how far its colour is from every ground nearby, or 0 within the grain. A block
  /// may hold two grounds, and the lesser is then a neighbour's.
  GreyImage contrasts(const Image& image) const {
    GreyImage result(image.width, image.height);
    for (std::size_t y = 0; y < image.height; ++y) {
      for (std::size_t column = 0; column < colours_.width; ++column) {
        const std::uint8_t* own = colours_.at(column, y / side_);
        const int grain = *grains_.at(column, y / side_);
        for (std::size_t x = column * side_; x < std::min((column + 1) * side_, image.width); ++x) {
          if (colour_distance(image.at(x, y), own) <= grain) continue;
          const int least = distance_around(image.at(x, y), column, y / side_);
          *result.at(x, y) = static_cast<std::uint8_t>(least > grain ? least : 0);
        }
      }
    }
    return result;
  }

 private:
  void measure(const Image& image, std::size_t column, std::size_t row) {
    const std::size_t step = side_ / 8;
    std::vector<const std::uint8_t*> pixels;
    for (std::size_t y = row * side_; y < std::min((row + 1) * side_, image.height); y += step) {
      for (std::size_t x = column * side_; x < std::min((column + 1) * side_, image.width);
           x += step)
        pixels.push_back(image.at(x, y));
    }
    std::uint8_t* colour = colours_.at(column, row);
    std::ranges::copy(median_colour(pixels), colour);
    std::vector<std::uint8_t> values(pixels.size());
    std::ranges::transform(pixels, values.begin(),
                           [&](const auto* pixel) { return colour_distance(pixel, colour); });
    *grains_.at(column, row) =
        static_cast<std::uint8_t>(std::clamp(5 * quantile(values, 0.4), kFaintest / 2, 255));
  }

  int distance_around(const std::uint8_t* pixel, std::size_t column, std::size_t row) const {
    int least = 255;
    for (std::size_t y = std::max<std::size_t>(row, 1) - 1; y < std::min(row + 2, colours_.height);
         ++y) {
      for (std::size_t x = std::max<std::size_t>(column, 1) - 1;
           x < std::min(column + 2, colours_.width); ++x)
        least = std::min(least, colour_distance(pixel, colours_.at(x, y)));
    }
    return least;
  }

  std::size_t side_;
  Image colours_;
  GreyImage grains_;
};

std::pair<int, int> range_of(const GreyImage& image, const PixelBox& part) {
  std::pair range(255, 0);
  for (std::size_t y = part.top; y < part.bottom; ++y) {
    const auto [low, high] = std::ranges::minmax(std::span(image.at(part.left, y), part.width()));
    range = {std::min<int>(range.first, low), std::max<int>(range.second, high)};
  }
  return range;
}

// That of the strokes' middles; 0 if there are none.
int strength_in(const GreyImage& contrasts, const Box& box, double share) {
  const PixelBox part(box, contrasts);
  std::vector<std::uint8_t> strengths;
  for (std::size_t y = part.top; y < part.bottom; ++y) {
    std::copy_if(contrasts.at(part.left, y), contrasts.at(part.left, y) + part.width(),
                 std::back_inserter(strengths), [](int value) { return value >= kFaintest; });
  }
  return strengths.empty() ? 0 : quantile(strengths, share);
}

// A contrast of `full` becomes black. On a dark panel it becomes white, as that panel's text is.
void strengthen(const GreyImage& contrasts, const Box& mark, int full, GreyImage& levelled) {
  const PixelBox line(mark.padded(1, 1), levelled);
  const int none = full / 5;
  const auto [darkest, lightest] = range_of(levelled, line);
  const int ground = lightest < 128 ? darkest : lightest;
  const int ink = lightest < 128 ? 255 : 0;
  for (std::size_t y = line.top; y < line.bottom; ++y) {
    for (std::size_t x = line.left; x < line.right; ++x) {
      const int strength = std::clamp<int>(*contrasts.at(x, y), none, full) - none;
      if (*contrasts.at(x, y) > 0)
        *levelled.at(x, y) =
            static_cast<std::uint8_t>(ground + (ink - ground) * strength / (full - none));
    }
  }
}

double share_below(const GreyImage& image, const Box& box, int level) {
  const PixelBox part(box, image);
  std::ptrdiff_t count = 0;
  for (std::size_t y = part.top; y < part.bottom; ++y)
    count += std::ranges::count_if(std::span(image.at(part.left, y), part.width()),
                                   [&](int value) { return value < level; });
  return static_cast<double>(count) / part.box().area();
}

// A pale signature is one large mark, often with the dark line that it is written on. It is
// stronger than a security pattern, and thinner than a watermark.
void strengthen_if_pen_stroke(const GreyImage& contrasts, const Box& mark, double letter,
                              GreyImage& levelled) {
  if (mark.height() < 2.5 * letter || mark.height() > 14 * letter || mark.width() < 4 * letter ||
      mark.width() > 70 * letter)
    return;
  const Box upper{mark.left, mark.top, mark.right, mark.top + 0.6 * mark.height()};
  const int strength = strength_in(contrasts, upper, 0.85);
  if (strength < 2 * kFaintest || strength > kFullContrast) return;
  const PixPointer ink =
      own(pixInvert(nullptr, darker_than(warp(contrasts, Affine::shift(-mark.left, -mark.top),
                                              mark.width(), mark.height()),
                                         strength / 2)
                                 .get()));
  const int side = static_cast<int>(letter / 2) + 2;
  int all = 0;
  int thick = 0;
  pixCountPixels(ink.get(), &all, nullptr);
  pixCountPixels(own(pixOpenBrick(nullptr, ink.get(), side, side)).get(), &thick, nullptr);
  if (5 * thick < all) strengthen(contrasts, mark, strength, levelled);
}

// Levelling takes the lightest tone for paper, which grain or a sharpened edge may outshine.
void whiten_paper(GreyImage& levelled) {
  const std::size_t side =
      std::max<std::size_t>(std::max(levelled.width, levelled.height) / 80, 16);
  for (std::size_t top = 0; top < levelled.height; top += side) {
    for (std::size_t left = 0; left < levelled.width; left += side) {
      const std::size_t width = std::min(side, levelled.width - left);
      const std::size_t bottom = std::min(top + side, levelled.height);
      std::vector<std::uint8_t> tones;
      for (std::size_t y = top; y < bottom; y += side / 8) {
        for (std::size_t x = left; x < left + width; x += side / 8)
          tones.push_back(*levelled.at(x, y));
      }
      const int paper = quantile(tones, 0.7);
      for (std::size_t y = top; y < bottom && paper > kInkLevel && paper < 255; ++y) {
        for (std::uint8_t& tone : std::span(levelled.at(left, y), width))
          tone = static_cast<std::uint8_t>(std::min(tone * 255 / paper, 255));
      }
    }
  }
}

}  // namespace

GreyImage level_with_faint_ink(const Image& original) {
  const std::optional<Image> plain = with_plain_banners(original);
  const Image& image = plain ? *plain : original;
  constexpr std::size_t kFewestLetters = 3;
  GreyImage levelled = level_paper(image);
  const GreyImage contrasts = Grounds(image).contrasts(image);
  whiten_paper(levelled);
  const auto is_faint = [&](const Box& box, int least) {
    const auto [darkest, lightest] = range_of(levelled, {box.padded(1, 1), levelled});
    return lightest - darkest < least;
  };
  std::vector<Box> faint;
  std::vector<Box> strong;
  for (const Box& mark : parts_of(own(pixInvert(nullptr, darker_than(contrasts, kFaintest).get()))))
    (is_faint(mark, kFullContrast) ? faint : strong).push_back(mark);
  const Box page = extent_of(image);
  const double print = letter_of(strong, page);
  for (const std::vector<Box>* some : {&faint, &strong}) {
    for (const Box& mark : *some) strengthen_if_pen_stroke(contrasts, mark, print, levelled);
  }
  // Smaller marks are grain, or the ringing around strong ones.
  const double letter = std::max(letter_of(faint, page), 0.6 * print);
  if (letter == 0) return levelled;
  // Worn print has both kinds in each word. Among dark print, a lone pale mark is dirt.
  std::vector<Box> marks = faint;
  if (4 * std::ranges::count_if(faint, [&](const Box& mark) { return mark.height() > letter; }) >
      std::ssize(strong))
    marks.insert(marks.end(), strong.begin(), strong.end());
  std::ranges::sort(marks, {}, &Box::top);
  for (const Box& stretch : stretches_of(marks, letter, kFewestLetters)) {
    const Box reach = stretch.padded(letter, letter);
    // So that a speck between the letters stays paler than they are.
    const int least = strength_in(contrasts, stretch, 0.7);
    for (auto mark = std::ranges::lower_bound(marks, reach.top, {}, &Box::top);
         mark != marks.end() && mark->top < reach.bottom; ++mark) {
      if (!reach.contains(mark->centre())) continue;
      const auto [shorter, longer] = std::minmax({mark->width(), mark->height()});
      // A security pattern's lines are long and thin.
      const bool is_line = longer > 3 * letter && share_below(contrasts, *mark, kFaintest) > 0.85;
      if (shorter < 8 * letter && longer < 30 * letter && !is_line)
        strengthen(
            contrasts, *mark,
            std::max(strength_in(contrasts, *mark, 0.85), shorter < 0.6 * letter ? least : 0),
            levelled);
    }
  }
  return levelled;
}

}  // namespace hushpage::evidence
