#include <png.h>

#include <cstring>

#include "base/fail.h"
#include "codecs/decoders.h"
#include "codecs/image_file.h"

namespace hushpage {
namespace codecs {
namespace {

// The simplified API would convert gamma, and so give other pixels than Pillow does.
class PngReader {
 public:
  explicit PngReader(std::string_view content)
      : rest_(content),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, on_read);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  PageImage read(Ground ground) {
    check([&] {
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours give the better message.
      png_read_info(png_, info_);
    });
    check_image_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    check([&] {
      png_set_expand(png_);
      png_set_strip_16(png_);
      png_set_gray_to_rgb(png_);
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    Image pixels = png_get_channels(png_, info_) == 4 ? flatten(read_rows<RgbaImage>(), ground)
                                                      : read_rows<Image>();

    // EXIF may follow the pixels. Those are whole by now, so a damaged end does no harm.
    finishes(jump_, [&] { png_read_end(png_, info_); });
    png_uint_32 exif_size = 0;
    png_bytep exif = nullptr;
    png_get_eXIf_1(png_, info_, &exif_size, &exif);
    png_uint_32 x_density = 0;
    png_uint_32 y_density = 0;
    int unit = PNG_RESOLUTION_UNKNOWN;
    png_get_pHYs(png_, info_, &x_density, &y_density, &unit);
    return as_displayed(std::move(pixels),
                        {exif_orientation({reinterpret_cast<char*>(exif), exif_size}),
                         static_cast<double>(x_density), static_cast<double>(y_density),
                         unit == PNG_RESOLUTION_METER ? 0.0254 : 0});
  }

 private:
  template <typename Pixels>
  Pixels read_rows() {
    Pixels pixels(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    check([&] {
      for (int pass = 0; pass < passes_; ++pass) {
        for (std::size_t y = 0; y < pixels.height; ++y)
          png_read_row(png_, pixels.at(0, y), nullptr);
      }
    });
    return pixels;
  }

  template <typename Work>
  void check(const Work& work) {
    if (!finishes(jump_, work)) fail(ErrorCode::input, "the PNG is damaged: ", error_);
  }

  static void on_error(png_structp png, png_const_charp message) {
    auto* self = static_cast<PngReader*>(png_get_error_ptr(png));
    self->error_ = message;
    std::longjmp(self->jump_, 1);
  }

  static void on_read(png_structp png, png_bytep to, std::size_t count) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "it ends early");
    std::memcpy(to, rest.data(), count);
    rest.remove_prefix(count);
  }

  std::string_view rest_;
  std::string error_;
  std::jmp_buf jump_{};
  png_structp png_;
  png_infop info_;
  int passes_ = 1;
};

}  // namespace

PageImage decode_png(const Bytes& file, Ground ground) {
  return PngReader(file.view()).read(ground);
}

}  // namespace codecs

std::string encode_png(const Image& image) {
  png_image description{};
  description.version = PNG_IMAGE_VERSION;
  description.width = static_cast<png_uint_32>(image.width);
  description.height = static_cast<png_uint_32>(image.height);
  description.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(description);
  std::string png(size, '\0');
  if (png_image_write_to_memory(&description, png.data(), &size, 0, image.bytes.data(), 0,
                                nullptr) == 0) {
    fail(ErrorCode::internal, "cannot encode a picture: ", description.message);
  }
  png.resize(size);
  return png;
}

}  // namespace hushpage
