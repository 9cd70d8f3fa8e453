#include "sources/pages/pictures.h"

#include <algorithm>

#include "base/base64.h"
#include "base/digest.h"
#include "base/fail.h"
#include "codecs/image_file.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

constexpr std::string_view kPngPrefix = "data:image/png;base64,";

std::string save(std::string_view bytes, std::string_view extension, int page,
                 const ConvertOptions& options) {
  const std::string name = concat("page-", page, "-", sha256(bytes).substr(0, 16), extension);
  return encode_uri_path(options.save_picture(name, bytes));
}

// The first pixel and the number of pixels, at least one, that an extent covers.
std::pair<std::size_t, std::size_t> pixel_range(double from, double to, double units,
                                                std::size_t pixels) {
  const auto pixel = [&](double edge) {
    return static_cast<std::size_t>(std::clamp(edge / units, 0.0, 1.0) *
                                    static_cast<double>(pixels));
  };
  const std::size_t first = std::min(pixel(from), pixels - 1);
  return {first, std::max(pixel(to), first + 1) - first};
}

}  // namespace

void attach_pictures(Page& page, const Image& pixels, const ConvertOptions& options) {
  if (options.pictures == PictureMode::placeholder) return;
  for_each_block(page.blocks, [&](Block& block) {
    if (block.kind != BlockKind::picture || block.regions.empty()) return;
    const Box& box = block.regions.front().box;
    const auto [x, width] = pixel_range(box.left, box.right, page.width, pixels.width);
    const auto [y, height] = pixel_range(box.top, box.bottom, page.height, pixels.height);
    const std::string png = encode_png(crop(pixels, x, y, width, height));
    block.picture.width = width;
    block.picture.height = height;
    block.picture.uri = options.pictures == PictureMode::embedded
                            ? concat(kPngPrefix, encode_base64(png))
                            : save(png, ".png", page.report.number, options);
  });
}

void convert_pictures(Page& page, const ConvertOptions& options) {
  for_each_block(page.blocks, [&](Block& block) {
    std::string& uri = block.picture.uri;
    if (options.pictures == PictureMode::placeholder) uri.clear();
    if (options.pictures == PictureMode::referenced && uri.starts_with("data:")) {
      uri = save(decode_base64(std::string_view(uri).substr(uri.find(',') + 1)),
                 uri.starts_with(kPngPrefix) ? ".png" : ".jpg", page.report.number, options);
    }
  });
}

}  // namespace hushpage
