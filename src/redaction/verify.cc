#include "redaction/verify.h"

#include <cstring>
#include <map>

#include "base/fail.h"
#include "image/paint.h"
#include "image/warp.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

constexpr std::size_t kOpeningBytes = sizeof(std::uint64_t);

std::uint64_t opening_of(const char* bytes) {
  std::uint64_t opening = 0;
  std::memcpy(&opening, bytes, kOpeningBytes);
  return opening;
}

Box level_box(const Quad& quad) { return bounds_of(Affine::turn(-angle_of(quad))(quad)); }

// JPEG rings around a label and along a bar's edge, but by far less than ink stands out.
bool matches(const Image& saved, const Image& burnt, const Quad& bar) {
  constexpr int kMostDifference = 100;
  constexpr int kMostMeanDifference = 12;
  const Quad inside = Affine::turn(angle_of(bar))(corners_of(level_box(bar).padded(-1, -1)));
  const PixelBox rows(bounds_of(inside), saved);
  std::int64_t sum = 0;
  std::int64_t count = 0;
  for (std::size_t y = rows.top; y < rows.bottom; ++y) {
    const auto [first, end] = touched_in_row(inside, y, saved.width);
    for (std::size_t i = first * Image::kChannels; i < end * Image::kChannels; ++i, ++count) {
      const int difference = std::abs(saved.at(0, y)[i] - burnt.at(0, y)[i]);
      if (difference > kMostDifference) return false;
      sum += difference;
    }
  }
  return sum <= kMostMeanDifference * count;
}

void verify_text(const PageImage& saved, const ExpectedPage& expected, int number) {
  std::map<char32_t, int> left;
  for (const char32_t letter : to_utf32(skeleton_of(expected.kept_text))) ++left[letter];
  for (const Glyph& glyph : saved.layer.glyphs) {
    const std::u32string letters = to_utf32(skeleton_of(to_utf8(glyph.text)));
    if (std::ranges::any_of(letters, [&](char32_t letter) { return --left[letter] < 0; }))
      reject("page ", number, " has text that was not to be kept");
    const auto lies_over = [&](const pages::Bar& bar) {
      return level_box(bar.outline)
          .contains(Affine::turn(-angle_of(bar.outline))(glyph.ink.centre()));
    };
    if (!letters.empty() && std::ranges::any_of(expected.bars, lies_over))
      reject("page ", number, " has text under a bar");
  }
}

}  // namespace

void verify_page(const PageImage& saved, const ExpectedPage& expected, int number) {
  if (std::abs(saved.width / expected.width - 1) > 1e-4 ||
      std::abs(saved.height / expected.height - 1) > 1e-4 || !saved.damage.empty())
    reject("page ", number, " is damaged, or has another size");
  verify_text(saved, expected, number);
  if (expected.bars.empty()) return;
  PageImage burnt{saved.pixels, expected.width, expected.height};
  pages::burn(expected.bars, burnt);
  for (const pages::Bar& bar : expected.bars) {
    if (!matches(saved.pixels, burnt.pixels, burnt.to_pixels()(bar.outline)))
      reject("page ", number, " shows something under a bar");
  }
}

void RemovedValues::add(std::string_view value) {
  if (value.size() < kOpeningBytes || value.find_first_of(" @0123456789") == std::string_view::npos)
    return;
  const auto insert = [&](const std::string& form) {
    const auto [first, end] = by_opening_.equal_range(opening_of(form.data()));
    if (std::none_of(first, end, [&](const auto& entry) { return entry.second == form; }))
      by_opening_.emplace(opening_of(form.data()), form);
  };
  insert(std::string(value));
  // Without its first byte, Latin text in UTF-16 reads the same in both orders.
  std::string wide;
  for (const char32_t character : to_utf32(value))
    wide.append({static_cast<char>(character >> 8), static_cast<char>(character)});
  if (wide.size() > kOpeningBytes) insert(wide.substr(1));
}

template <typename Visit>
void RemovedValues::find(std::string_view bytes, const Visit& visit) const {
  for (std::size_t at = 0; at + kOpeningBytes <= bytes.size() && !by_opening_.empty(); ++at) {
    const auto [first, end] = by_opening_.equal_range(opening_of(&bytes[at]));
    const auto found = std::find_if(
        first, end, [&](const auto& entry) { return bytes.substr(at).starts_with(entry.second); });
    if (found != end && visit(found)) --at;
  }
}

void RemovedValues::excuse_those_in(std::string_view kept_text) {
  find(kept_text, [&](auto entry) {
    by_opening_.erase(entry);
    return true;  // Another may start at the same place.
  });
}

void RemovedValues::verify_absent_from(std::string_view bytes) const {
  find(bytes, [](auto) -> bool { reject("its bytes hold a value that was to be removed"); });
}

}  // namespace hushpage::redaction
