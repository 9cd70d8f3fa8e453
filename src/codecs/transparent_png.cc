#include "codecs/transparent_png.h"

#include <png.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "codecs/decoders.h"

namespace hushpage::codecs {

std::optional<RgbaImage> read_transparent_png(std::string_view file) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, file.data(), file.size()) == 0 ||
      (png.format & PNG_FORMAT_FLAG_ALPHA) == 0)
    return std::nullopt;
  check_image_size(png.width, png.height);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  RgbaImage image(png.width, png.height);
  if (png_image_finish_read(&png, nullptr, image.bytes.data(), 0, nullptr) == 0)
    return std::nullopt;
  for (std::size_t at = 3; at < image.bytes.size(); at += RgbaImage::kChannels) {
    if (image.bytes[at] != 255) return image;
  }
  return std::nullopt;
}

std::string write_transparent_png(const RgbaImage& image) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.width),
                .height = static_cast<png_uint_32>(image.height),
                .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string file(size, '\0');
  if (png_image_write_to_memory(&png, file.data(), &size, 0, image.bytes.data(), 0, nullptr) == 0)
    fail(ErrorCode::internal, "cannot write a PNG: ", png.message);
  file.resize(size);
  return file;
}

}  // namespace hushpage::codecs
