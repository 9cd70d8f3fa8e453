#include "sources/pages/verify_ink.h"

#include "image/colours.h"
#include "image/difference.h"
#include "image/paint.h"
#include "image/warp.h"

namespace hushpage::pages {
namespace {

// JPEG rings around a label and along a bar's edge, but by far less than ink stands out.
constexpr int kMostRinging = 100;

Quad padded(const Quad& quad, double margin) {
  const Affine onto = Affine::turn(angle_of(quad));
  return onto(corners_of(bounds_of(onto.inverse()(quad)).padded(margin, margin)));
}

template <typename Visit>
void for_each_pixel(const Quad& quad, const Image& image, const Visit& visit) {
  const PixelBox rows(bounds_of(quad), image);
  for (std::size_t y = rows.top; y < rows.bottom; ++y) {
    const auto [first, end] = touched_in_row(quad, y, image.width);
    for (std::size_t x = first; x < end; ++x) visit(x, y);
  }
}

bool is_light(const std::uint8_t* pixel) {
  return std::ranges::max(std::span(pixel, 3)) > kMostRinging;
}

// The ink in and around a word's place on the original page. Lengths are in pixels.
class WordInk {
 public:
  WordInk(const Image& original, const Quad& place, double em)
      : original_(original),
        area_(bounds_of(place).padded(em, em), original),
        em_(em),
        is_inside_(area_.width() * area_.height()),
        is_seen_(is_inside_.size()) {
    if (area_.empty()) return;
    for_each_pixel(place, original, [&](std::size_t x, std::size_t y) {
      is_inside_[(y - area_.top) * area_.width() + x - area_.left] = true;
    });
    // Most of a word and its margin is paper.
    std::vector<const std::uint8_t*> tones;
    for_each_pixel(padded(place, em / 5), original,
                   [&](std::size_t x, std::size_t y) { tones.push_back(original.at(x, y)); });
    if (tones.empty()) return;
    const auto middle = tones.begin() + std::ssize(tones) / 2;
    std::ranges::nth_element(tones, middle, {},
                             [](const std::uint8_t* tone) { return tone[0] + tone[1] + tone[2]; });
    paper_ = *middle;
    for (const std::uint8_t* tone : tones)
      contrast_ = std::max(contrast_, colour_distance(tone, paper_));
  }

  bool is_blank() const { return contrast_ == 0; }

  /// Whether most of its letters still show in part. One or two may be a neighbour's.
  bool has_legible_letters(const Image& saved) {
    constexpr std::size_t kFewestLetters = 3;
    std::size_t letters = 0;
    std::size_t showing = 0;
    for (std::size_t at = 0; at < is_inside_.size(); ++at) {
      if (!is_inside_[at] || is_seen_[at] || !is_ink(at)) continue;
      const std::vector<std::size_t> mark = mark_at(at);
      const auto inside = std::ranges::count_if(mark, [&](std::size_t i) { return is_inside_[i]; });
      if (!has_size_of_letter(mark) || 4 * inside < std::ssize(mark)) continue;
      const auto uncovered =
          std::ranges::count_if(mark, [&](std::size_t i) { return shows(saved, i); });
      ++letters;
      showing += 8 * uncovered > std::ssize(mark) ? 1 : 0;
    }
    return showing >= kFewestLetters && 2 * showing > letters;
  }

 private:
  std::size_t x_of(std::size_t at) const { return area_.left + at % area_.width(); }
  std::size_t y_of(std::size_t at) const { return area_.top + at / area_.width(); }
  bool is_ink(std::size_t at) const {
    return 2 * colour_distance(original_.at(x_of(at), y_of(at)), paper_) > contrast_;
  }

  // Black ink on a black bar is gone, so what shows a stroke is the paper on both its sides.
  bool shows(const Image& saved, std::size_t at) const {
    const std::size_t x = x_of(at) * saved.width / original_.width;
    const std::size_t y = y_of(at) * saved.height / original_.height;
    const auto reach = static_cast<std::size_t>(em_ / 6) + 1;
    const auto has_light = [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < std::min(end, saved.width); ++i) {
        if (is_light(saved.at(i, y))) return true;
      }
      return false;
    };
    return has_light(x - std::min(x, reach), x + 1) && has_light(x, x + reach + 1);
  }

  // The pixels of one connected piece of ink.
  std::vector<std::size_t> mark_at(std::size_t start) {
    std::vector<std::size_t> mark = {start};
    is_seen_[start] = true;
    const std::size_t width = area_.width();
    for (std::size_t i = 0; i < mark.size(); ++i) {
      const std::size_t at = mark[i];
      for (const std::size_t next :
           {at % width > 0 ? at - 1 : at, (at + 1) % width > 0 ? at + 1 : at,
            at >= width ? at - width : at, at + width}) {
        if (next >= is_seen_.size() || is_seen_[next] || !is_ink(next)) continue;
        is_seen_[next] = true;
        mark.push_back(next);
      }
    }
    return mark;
  }

  // Not dust, a rule or part of a picture.
  bool has_size_of_letter(const std::vector<std::size_t>& mark) const {
    const auto extent = [&](auto coordinate) {
      const auto [least, most] = std::ranges::minmax(mark, {}, coordinate);
      return static_cast<double>(coordinate(most) - coordinate(least) + 1);
    };
    const double size = std::max(extent([&](std::size_t at) { return x_of(at); }),
                                 extent([&](std::size_t at) { return y_of(at); }));
    return size > 0.35 * em_ && size < 1.2 * em_;
  }

  const Image& original_;
  PixelBox area_;
  double em_;
  std::vector<bool> is_inside_, is_seen_;  // For each pixel of the area.
  const std::uint8_t* paper_ = nullptr;
  int contrast_ = 0;
};

}  // namespace

bool is_black(const PageImage& page, const Quad& place) {
  const Quad pixels = page.to_pixels()(place);
  const Box size = bounds_of(Affine::turn(-angle_of(pixels))(pixels));
  // The pixels along its edges may lie outside it.
  const double margin = std::min({size.width() / 2, size.height() / 2, 1.0});
  bool has_light = false;
  for_each_pixel(padded(pixels, -margin), page.pixels, [&](std::size_t x, std::size_t y) {
    has_light = has_light || is_light(page.pixels.at(x, y));
  });
  return !has_light;
}

bool are_bars_opaque(const PageImage& saved, std::span<const Bar> bars) {
  constexpr int kMostMeanDifference = 12;
  PageImage burnt{saved.pixels, saved.width, saved.height};
  burn(bars, burnt);
  return std::ranges::all_of(bars, [&](const Bar& bar) {
    std::int64_t excess = 0;
    int most = 0;
    for_each_pixel(padded(saved.to_pixels()(bar.outline), -1), saved.pixels,
                   [&](std::size_t x, std::size_t y) {
                     const int difference =
                         distance_from_neighbours(saved.pixels.at(x, y), burnt.pixels, x, y);
                     most = std::max(most, difference);
                     excess += difference - kMostMeanDifference;
                   });
    return most <= kMostRinging && excess <= 0;
  });
}

bool is_ink_gone(const PageImage& original, const PageImage& saved,
                 std::span<const PlacedWord> words) {
  // Smaller letters run together, or fade from the picture.
  constexpr double kSmallestEm = 6;
  return std::ranges::all_of(words, [&](const PlacedWord& word) {
    if (!is_black(saved, word.ink())) return false;
    const double em = word.size * original.to_pixels().magnification();
    if (word.is_from_model || !(em >= kSmallestEm)) return true;
    WordInk ink(original.pixels, original.to_pixels()(word.ink()), em);
    // With no ink in its place, the word is elsewhere on the page.
    return !ink.is_blank() && !ink.has_legible_letters(saved.pixels);
  });
}

}  // namespace hushpage::pages
