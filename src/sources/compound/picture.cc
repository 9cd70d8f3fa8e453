#include "sources/compound/picture.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "codecs/encoders.h"
#include "codecs/image_file.h"
#include "codecs/transparent_png.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

template <typename Raster>
Raster cropped(const Raster& image, const Crop& crop) {
  const auto kept = [](double before, double after, std::size_t size) {
    const auto pixels = [&](double share) {
      return static_cast<std::size_t>(std::lround(share * static_cast<double>(size)));
    };
    const std::size_t first = std::min(pixels(before), size - 1);
    return Range{first, std::max(size - pixels(after), first + 1)};
  };
  const Range columns = kept(crop.left, crop.right, image.width);
  const Range rows = kept(crop.top, crop.bottom, image.height);
  Raster part(columns.size(), rows.size());
  for (std::size_t y = 0; y < rows.size(); ++y) {
    std::copy_n(image.at(columns.begin, rows.begin + y), columns.size() * Raster::kChannels,
                part.at(0, y));
  }
  return part;
}

// What is nearly transparent shows to nobody and is not read, so it is wiped.
std::optional<RgbaImage> transparent_pixels(std::string_view file, const Crop& crop) {
  constexpr std::uint8_t kFaintest = 16;
  std::optional<RgbaImage> image = codecs::read_transparent_png(file);
  if (!image) return image;
  image = cropped(*image, crop);
  for (std::size_t at = 0; at < image->bytes.size(); at += RgbaImage::kChannels) {
    if (image->bytes[at + 3] < kFaintest) std::fill_n(&image->bytes[at], RgbaImage::kChannels, 0);
  }
  return image;
}

Image pixels_of(std::string file) {
  const auto image = open_image(Bytes(std::move(file)));
  if (!image)
    fail(ErrorCode::input, "only PNG, JPEG, TIFF, WebP and HEIC pictures can be searched");
  return image->render(0).pixels;
}

std::string as_shown(std::string file, const Crop& crop) {
  constexpr int kJpegQuality = 95;
  if (const auto transparent = transparent_pixels(file, crop))
    return encode_png(flatten(*transparent));
  const std::optional<ImageKind> kind = image_kind_of(file);
  if (kind && crop == Crop()) return file;
  const Image image = cropped(pixels_of(std::move(file)), crop);
  return kind == ImageKind::jpeg ? codecs::write_jpeg(image, kJpegQuality, 0) : encode_png(image);
}

}  // namespace

NewFile rewrite_picture(const std::string& name, const std::function<std::string()>& content,
                        const Crop& crop, Editor& editor) {
  std::optional<NewFile> file = editor.rewrite({name, [&] { return as_shown(content(), crop); }});
  if (!file) return {encode_png(Image(1, 1, 255)), ".png"};
  // With a bar it stays opaque, since the transparency would show the outlines of what is covered.
  const std::optional<RgbaImage> original = transparent_pixels(content(), crop);
  if (original && pixels_of(file->content) == flatten(*original))
    file->content = codecs::write_transparent_png(*original);
  return std::move(*file);
}

std::string picture_type_of(const std::string& extension) {
  const std::string name = lower_case(extension.substr(1));
  return "image/" + (name == "jpg" ? "jpeg" : name == "tif" ? "tiff" : name);
}

}  // namespace hushpage::sources
