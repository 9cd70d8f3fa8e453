#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "codecs/decoders.h"

namespace hushpage::codecs {
namespace {

class TiffFile final : public PageSource {
 public:
  explicit TiffFile(Bytes file) : file_(std::move(file)) {
    open();
    do {
      std::uint32_t type = 0;
      TIFFGetField(tiff_.get(), TIFFTAG_SUBFILETYPE, &type);
      const bool is_page = (type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
      if (is_page) pages_.push_back(TIFFCurrentDirOffset(tiff_.get()));
      check_page_count(TIFFCurrentDirectory(tiff_.get()) + 1LL);
      error_.clear();
    } while (TIFFReadDirectory(tiff_.get()) != 0);
    // A broken link hides at least one more page, which must be reported.
    if (!error_.empty()) pages_.push_back(kUnreachable);
    check_page_count(static_cast<long long>(pages_.size()));
  }

  int page_count() const override { return static_cast<int>(pages_.size()); }

  PageImage draw(int index, const Rendering& rendering) override {
    if (pages_[index] == kUnreachable)
      fail(ErrorCode::input, "the TIFF is damaged or ends early, from this page on");
    error_.clear();
    if (TIFFSetSubDirectory(tiff_.get(), pages_[index]) == 0) fail_damaged();
    error_.clear();
    std::uint16_t orientation = ORIENTATION_TOPLEFT;
    float x_density = 0;
    float y_density = 0;
    TIFFGetField(tiff_.get(), TIFFTAG_ORIENTATION, &orientation);
    TIFFGetField(tiff_.get(), TIFFTAG_XRESOLUTION, &x_density);
    TIFFGetField(tiff_.get(), TIFFTAG_YRESOLUTION, &y_density);
    std::uint16_t unit = RESUNIT_INCH;
    TIFFGetField(tiff_.get(), TIFFTAG_RESOLUTIONUNIT, &unit);
    const double per_inch = unit == RESUNIT_CENTIMETER ? 2.54 : unit == RESUNIT_INCH ? 1 : 0;
    PageImage page = as_displayed(flatten(read_stored(orientation), rendering.ground),
                                  {orientation, x_density, y_density, per_inch});
    if (!error_.empty()) page.damage = "part of the TIFF's image is damaged: " + error_;
    return page;
  }

  // Each strip of a fax starts afresh, so only a page of one strip is one stream.
  std::optional<StoredImage> stored_image(int index) override {
    TIFF* tiff = tiff_.get();
    if (TIFFSetSubDirectory(tiff, pages_[index]) == 0) fail_damaged();
    const auto tag = [&](ttag_t name) {
      std::uint16_t value = 0;
      TIFFGetFieldDefaulted(tiff, name, &value);
      return value;
    };
    if (tag(TIFFTAG_COMPRESSION) != COMPRESSION_CCITTFAX4 || TIFFIsTiled(tiff) != 0 ||
        TIFFNumberOfStrips(tiff) != 1 || tag(TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_MINISBLACK ||
        TIFFGetStrileByteCount(tiff, 0) > file_.size())
      return std::nullopt;
    std::string bytes(TIFFGetStrileByteCount(tiff, 0), '\0');
    if (TIFFReadRawStrip(tiff, 0, bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
      return std::nullopt;
    if (tag(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB)
      TIFFReverseBits(reinterpret_cast<std::uint8_t*>(bytes.data()), std::ssize(bytes));
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    return StoredImage{StoredImage::Coding::fax,
                       width,
                       height,
                       1,
                       1,
                       {std::move(bytes)},
                       {},
                       tag(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISBLACK,
                       tag(TIFFTAG_ORIENTATION)};
  }

 private:
  static constexpr toff_t kUnreachable = 0;

  // Asked for the file's own orientation, the library turns nothing. It could only flip.
  RgbaImage read_stored(int orientation) {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    TIFFGetField(tiff_.get(), TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff_.get(), TIFFTAG_IMAGELENGTH, &height);
    check_image_size(width, height);
    RgbaImage image(width, height);
    // Its packed pixels are red, green, blue and alpha in little-endian memory.
    if (TIFFReadRGBAImageOriented(tiff_.get(), width, height,
                                  reinterpret_cast<std::uint32_t*>(image.bytes.data()), orientation,
                                  1) == 0) {
      fail_damaged();
    }
    for (std::size_t i = 0; i < image.bytes.size(); i += 4) {  // They come premultiplied.
      const int alpha = image.bytes[i + 3];
      for (std::size_t c = 0; alpha > 0 && alpha < 255 && c < 3; ++c) {
        image.bytes[i + c] =
            static_cast<std::uint8_t>(std::min(image.bytes[i + c] * 255 / alpha, 255));
      }
    }
    return image;
  }

  [[noreturn]] void fail_damaged() const {
    fail(ErrorCode::input, "the TIFF cannot be decoded: ", error_);
  }

  void open() {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 8 * limits::kImagePixels);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    tiff_.reset(TIFFClientOpenExt(
        "image", "r", this, on_read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; },
        on_seek, [](thandle_t) { return 0; },
        [](thandle_t handle) -> toff_t { return self(handle).file_.size(); }, nullptr, nullptr,
        options.get()));
    if (!tiff_) fail_damaged();
  }

  static TiffFile& self(void* handle) { return *static_cast<TiffFile*>(handle); }

  static int on_error(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
    std::array<char, 200> message{};
    std::vsnprintf(message.data(), message.size(), format, arguments);
    if (self(handle).error_.empty()) self(handle).error_ = message.data();
    return 1;
  }

  // The codecs warn of lost data, and carry on. Other warnings are about tags.
  static int on_warning(TIFF* tiff, void* handle, const char* module, const char* format,
                        va_list arguments) {
    const std::string_view source = module != nullptr ? module : "";
    const bool is_codec = source == "JPEGLib" || source.ends_with("Decode") ||
                          source.find("Decode1D") != std::string_view::npos ||
                          source.find("Decode2D") != std::string_view::npos;
    return is_codec && !source.ends_with("PreDecode") && !source.ends_with("SetupDecode")
               ? on_error(tiff, handle, module, format, arguments)
               : 1;
  }

  static tmsize_t on_read(thandle_t handle, void* to, tmsize_t wanted) {
    TiffFile& file = self(handle);
    if (file.position_ >= file.file_.size()) return 0;
    const std::size_t count =
        file.file_.view().copy(static_cast<char*>(to), wanted, file.position_);
    file.position_ += count;
    return static_cast<tmsize_t>(count);
  }

  static toff_t on_seek(thandle_t handle, toff_t offset, int whence) {
    TiffFile& file = self(handle);
    const toff_t origin = whence == SEEK_SET   ? 0
                          : whence == SEEK_CUR ? file.position_
                                               : file.file_.size();
    return file.position_ = origin + offset;
  }

  Bytes file_;
  toff_t position_ = 0;
  std::string error_;
  std::vector<toff_t> pages_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace

std::unique_ptr<PageSource> open_tiff(const Bytes& file) {
  return std::make_unique<TiffFile>(file);
}

}  // namespace hushpage::codecs
