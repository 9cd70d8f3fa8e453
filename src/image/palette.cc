#include "image/palette.h"

#include <cstring>
#include <unordered_map>

namespace hushpage {
namespace {

bool are_equal(const std::uint8_t* a, const std::uint8_t* b) {
  return std::memcmp(a, b, Image::kChannels) == 0;
}

int contrast(const std::uint8_t* a, const std::uint8_t* b) {
  return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

// How many of `count` pixels are the same as the first. Most of a page is long runs of paper.
std::size_t run_length(const std::uint8_t* first, std::size_t count) {
  constexpr std::size_t kStride = 16;
  const auto at = [&](std::size_t i) { return first + i * Image::kChannels; };
  std::size_t run = 1;
  while (run + kStride <= count &&
         std::memcmp(at(run), at(run - 1), kStride * Image::kChannels) == 0)
    run += kStride;
  while (run < count && are_equal(at(run), first)) ++run;
  return run;
}

std::string packed(const std::string& indices, std::size_t width, std::size_t bits) {
  const std::size_t row_bytes = (width * bits + 7) / 8;
  std::string rows(row_bytes * (indices.size() / width), '\0');
  for (std::size_t y = 0; y * width < indices.size(); ++y) {
    auto* row = reinterpret_cast<std::uint8_t*>(&rows[y * row_bytes]);
    for (std::size_t x = 0; x < width; ++x)
      row[x * bits / 8] |= indices[y * width + x] << (8 - bits - x * bits % 8);
  }
  return rows;
}

}  // namespace

bool is_flat(const Image& image) {
  // Paper that a scanner has clipped to white says nothing, so soft steps are counted as well.
  std::size_t equal = 0;
  std::size_t soft = 0;
  std::size_t all = 0;
  for (std::size_t y = 0; y < image.height; y += 4) {
    for (std::size_t x = 1; x < image.width; ++x, ++all) {
      const int step = contrast(image.at(x, y), image.at(x - 1, y));
      equal += step == 0 ? 1 : 0;
      soft += step > 0 && step < 8 ? 1 : 0;
    }
  }
  return equal * 10 >= all * 7 && soft * 25 <= all;
}

bool is_grey(const Image& image) {
  for (std::size_t i = 0; i < image.bytes.size(); i += Image::kChannels) {
    if (image.bytes[i] != image.bytes[i + 1] || image.bytes[i] != image.bytes[i + 2]) return false;
  }
  return true;
}

void round_edges(Image& image) {
  constexpr int kSharp = 48;
  constexpr int kStep = 51;  // Six levels.
  if (image.width < 3 || image.height < 3) return;
  const std::size_t row_bytes = image.width * Image::kChannels;
  std::vector<std::uint8_t> above(image.at(0, 0), image.at(0, 1));
  std::vector<std::uint8_t> row;
  for (std::size_t y = 1; y + 1 < image.height; ++y, std::swap(above, row)) {
    row.assign(image.at(0, y), image.at(0, y) + row_bytes);
    if (row == above && run_length(row.data(), image.width) == image.width) continue;
    for (std::size_t x = 1; x + 1 < image.width; ++x) {
      const std::uint8_t* pixel = &row[x * Image::kChannels];
      const std::uint8_t* left = pixel - Image::kChannels;
      const std::uint8_t* right = pixel + Image::kChannels;
      const std::uint8_t* up = &above[x * Image::kChannels];
      const std::uint8_t* down = image.at(x, y + 1);
      const bool is_in_fill = (are_equal(pixel, left) || are_equal(pixel, right)) &&
                              (are_equal(pixel, up) || are_equal(pixel, down));
      if (is_in_fill || std::max({contrast(pixel, left), contrast(pixel, right),
                                  contrast(pixel, up), contrast(pixel, down)}) < kSharp)
        continue;
      for (std::size_t c = 0; c < Image::kChannels; ++c)
        image.at(x, y)[c] = static_cast<std::uint8_t>((pixel[c] + kStep / 2) / kStep * kStep);
    }
  }
}

std::optional<IndexedImage> index_colours(const Image& image) {
  IndexedImage indexed;
  std::unordered_map<int, std::uint8_t> known;
  std::string indices(image.width * image.height, '\0');
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::uint8_t* pixel = &image.bytes[i * Image::kChannels];
    const auto [entry, is_new] =
        known.try_emplace(pixel[0] << 16 | pixel[1] << 8 | pixel[2], known.size());
    if (known.size() > 256) return std::nullopt;
    if (is_new) indexed.palette.push_back({pixel[0], pixel[1], pixel[2]});
    const std::size_t run = run_length(pixel, indices.size() - i);
    std::fill_n(&indices[i], run, static_cast<char>(entry->second));
    i += run - 1;
  }
  const std::size_t bits = known.size() <= 2    ? 1
                           : known.size() <= 4  ? 2
                           : known.size() <= 16 ? 4
                                                : 8;
  indexed.bits = static_cast<int>(bits);
  indexed.row_bytes = (image.width * bits + 7) / 8;
  indexed.rows = bits == 8 ? std::move(indices) : packed(indices, image.width, bits);
  return indexed;
}

}  // namespace hushpage
