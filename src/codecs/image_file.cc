#include "codecs/image_file.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/limits.h"
#include "codecs/decoders.h"
#include "codecs/stored_image.h"
#include "image/resample.h"

namespace hushpage {
namespace codecs {

using namespace std::string_view_literals;

void check_image_size(std::uint64_t width, std::uint64_t height) {
  if (width == 0 || height == 0) fail(ErrorCode::input, "the image has no pixels");
  if (std::max(width, height) > limits::kImageSide || width * height > limits::kImagePixels) {
    fail(ErrorCode::input, "an image of ", width, " by ", height, " pixels is past the limit of ",
         limits::kImagePixels / 1'000'000, " million pixels, and ", limits::kImageSide, " a side");
  }
}

int exif_orientation(std::string_view exif) {
  constexpr std::string_view kPrefix = "Exif\0\0"sv;
  const std::string block = concat(exif.starts_with(kPrefix) ? "" : kPrefix, exif);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()),
                              static_cast<unsigned>(block.size())),
      exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 0;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

PageImage as_displayed(Image stored, const Geometry& geometry) {
  // The coarser axis is stretched. A fax's pixels are at most about 4 to 1; more is a wrong tag.
  const double tallness = geometry.y_density > 0 ? geometry.x_density / geometry.y_density : 0;
  const double stretch = std::max(tallness, 1 / tallness);
  if (tallness > 0 && stretch > 1.01 && stretch < 4.5) {
    const std::size_t width =
        std::lround(static_cast<double>(stored.width) * (tallness < 1 ? stretch : 1));
    const std::size_t height =
        std::lround(static_cast<double>(stored.height) * (tallness > 1 ? stretch : 1));
    check_image_size(width, height);
    stored = resize_lanczos(stored, width, height);
  }
  PageImage page{turn_upright(std::move(stored), geometry.orientation)};
  page.width = static_cast<double>(page.pixels.width);
  page.height = static_cast<double>(page.pixels.height);
  page.dpi = std::max(geometry.x_density, geometry.y_density) * geometry.units_per_inch;
  return page;
}

namespace {

class SinglePage final : public PageSource {
 public:
  using Decode = PageImage (*)(const Bytes&, Ground);
  using Store = std::optional<StoredImage> (*)(const Bytes&);
  SinglePage(Bytes file, Decode decode, Store store = nullptr)
      : file_(std::move(file)), decode_(decode), store_(store) {}

  int page_count() const override { return 1; }
  PageImage draw(int, const Rendering& rendering) override {
    return decode_(file_, rendering.ground);
  }
  std::optional<StoredImage> stored_image(int) override {
    return store_ != nullptr ? store_(file_) : std::nullopt;
  }

 private:
  Bytes file_;
  Decode decode_;
  Store store_;
};

}  // namespace
}  // namespace codecs

std::optional<ImageKind> image_kind_of(std::string_view content) {
  using namespace std::string_view_literals;
  const auto has = [&](std::size_t at, std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](std::string_view mark) {
      return content.size() >= at && content.substr(at).starts_with(mark);
    });
  };
  if (has(0, {"\x89PNG\r\n\x1A\n"})) return ImageKind::png;
  if (has(0, {"\xFF\xD8\xFF"})) return ImageKind::jpeg;
  if (has(0, {"RIFF"}) && has(8, {"WEBP"})) return ImageKind::webp;
  if (has(0, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})) return ImageKind::tiff;
  if (has(4, {"ftyp"}) && has(8, {"heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1"}))
    return ImageKind::heic;
  return std::nullopt;
}

std::unique_ptr<PageSource> open_image(const Bytes& file) {
  using namespace codecs;
  const std::optional<ImageKind> kind = image_kind_of(file.view());
  if (!kind) return nullptr;
  switch (*kind) {
    case ImageKind::png: return std::make_unique<SinglePage>(file, decode_png, stored_png);
    case ImageKind::webp: return std::make_unique<SinglePage>(file, decode_webp);
    case ImageKind::tiff: return open_tiff(file);
    case ImageKind::heic: return open_heic(file);
    case ImageKind::jpeg: break;
  }
  return std::make_unique<SinglePage>(
      file, [](const Bytes& jpeg, Ground) { return decode_jpeg(jpeg); }, stored_jpeg);
}

}  // namespace hushpage
