#include "codecs/encoders.h"

#include <cstdio>  // jpeglib.h needs FILE.

#include <jpeglib.h>
#include <png.h>
#include <tiffio.h>
#include <unistd.h>
#include <webp/encode.h>
#include <zlib.h>

#include "base/fail.h"
#include "codecs/decoders.h"
#include "image/palette.h"

namespace hushpage::codecs {
namespace {

[[noreturn]] void refuse(const char* format, const Image& image) {
  fail(ErrorCode::input, "an image of ", image.width, " by ", image.height,
       " pixels cannot be written as ", format);
}

std::string first_channel(const Image& image) {
  std::string grey(image.width * image.height, '\0');
  for (std::size_t i = 0; i < grey.size(); ++i)
    grey[i] = static_cast<char>(image.bytes[i * Image::kChannels]);
  return grey;
}

// Gives the rows in the layout that it has set: a fax's, or grey or colour under Deflate.
std::string set_tiff_layout(TIFF* tiff, const Image& image) {
  constexpr Colour kBlack = {0, 0, 0};
  constexpr Colour kWhite = {255, 255, 255};
  const bool has_no_colour = is_grey(image);
  std::optional<IndexedImage> indexed = has_no_colour ? index_colours(image) : std::nullopt;
  const bool is_fax = indexed && std::ranges::all_of(indexed->palette, [&](const Colour& colour) {
                        return colour == kBlack || colour == kWhite;
                      });
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, is_fax ? 1 : 8);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, has_no_colour ? 1 : 3);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION,
               is_fax ? COMPRESSION_CCITTFAX4 : COMPRESSION_ADOBE_DEFLATE);
  const int of_grey = is_fax ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, has_no_colour ? of_grey : PHOTOMETRIC_RGB);
  if (is_fax) {
    if (indexed->palette[0] == kBlack) {
      for (char& byte : indexed->rows) byte = static_cast<char>(~byte);
    }
    return std::move(indexed->rows);
  }
  if (!is_flat(image)) TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  return has_no_colour ? first_channel(image) : std::string(image.bytes.begin(), image.bytes.end());
}

}  // namespace

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size,
               reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK)
    throw std::bad_alloc();
  return packed.substr(0, size);
}

std::string write_png(const Image& image, double dpi) {
  const std::optional<IndexedImage> indexed = index_colours(image);
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  if (info == nullptr) throw std::bad_alloc();
  const bool is_done = finishes(png_jmpbuf(png), [&] {
    png_set_write_fn(
        png, &file,
        [](png_structp self, png_bytep bytes, std::size_t count) {
          static_cast<std::string*>(png_get_io_ptr(self))
              ->append(reinterpret_cast<const char*>(bytes), count);
        },
        [](png_structp) {});
    png_set_IHDR(png, info, image.width, image.height, indexed ? indexed->bits : 8,
                 indexed ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (indexed)
      png_set_PLTE(png, info, reinterpret_cast<png_const_colorp>(indexed->palette.data()),
                   static_cast<int>(indexed->palette.size()));
    const auto per_metre =
        static_cast<png_uint_32>(std::lround(std::clamp(dpi / 0.0254, 0.0, 1e9)));
    if (per_metre > 0) png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
    png_write_info(png, info);
    for (std::size_t y = 0; y < image.height; ++y)
      png_write_row(
          png, indexed ? reinterpret_cast<png_const_bytep>(&indexed->rows[y * indexed->row_bytes])
                       : image.at(0, y));
    png_write_end(png, nullptr);
  });
  png_destroy_write_struct(&png, &info);
  if (!is_done) refuse("PNG", image);
  return file;
}

std::string write_jpeg(const Image& image, int quality, double dpi) {
  std::jmp_buf jump{};
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg.client_data = &jump;
  errors.error_exit = [](j_common_ptr self) {
    std::longjmp(*static_cast<std::jmp_buf*>(self->client_data), 1);
  };
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  const bool is_done = finishes(jump, [&] {
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = image.width;
    jpeg.image_height = image.height;
    jpeg.input_components = Image::kChannels;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    if (is_grey(image)) jpeg_set_colorspace(&jpeg, JCS_GRAYSCALE);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg.optimize_coding = TRUE;
    jpeg.density_unit = dpi >= 1 ? 1 : 0;
    jpeg.X_density = jpeg.Y_density =
        static_cast<UINT16>(std::lround(std::clamp(dpi, 1.0, 65535.0)));
    jpeg_start_compress(&jpeg, TRUE);
    for (std::size_t y = 0; y < image.height; ++y) {
      auto* row = const_cast<std::uint8_t*>(image.at(0, y));
      jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
  });
  jpeg_destroy_compress(&jpeg);
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(bytes, std::free);
  if (!is_done) refuse("JPEG", image);
  return {reinterpret_cast<const char*>(bytes), size};
}

std::string write_webp(const Image& image, bool is_lossless) {
  constexpr float kQuality = 92;
  const auto width = static_cast<int>(image.width);
  const auto height = static_cast<int>(image.height);
  std::uint8_t* bytes = nullptr;
  const std::size_t size =
      is_lossless ? WebPEncodeLosslessRGB(image.bytes.data(), width, height, width * 3, &bytes)
                  : WebPEncodeRGB(image.bytes.data(), width, height, width * 3, kQuality, &bytes);
  const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(bytes, WebPFree);
  if (size == 0) refuse("WebP", image);
  return {reinterpret_cast<const char*>(bytes), size};
}

TiffWriter::TiffWriter(int descriptor) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(
      options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
  TIFF* opened = TIFFFdOpenExt(descriptor, "image", "w", options.get());
  if (opened == nullptr) fail(ErrorCode::internal, last_system_error());
  tiff_.reset(opened, TIFFCleanup);
}

void TiffWriter::add(const Image& image, double dpi) {
  TIFF* page = tiff_.get();
  TIFFSetField(page, TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(image.width));
  TIFFSetField(page, TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(image.height));
  TIFFSetField(page, TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(image.height));
  TIFFSetField(page, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  if (dpi > 0) {
    TIFFSetField(page, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    TIFFSetField(page, TIFFTAG_XRESOLUTION, dpi);
    TIFFSetField(page, TIFFTAG_YRESOLUTION, dpi);
  }
  std::string rows = set_tiff_layout(page, image);
  if (TIFFWriteEncodedStrip(page, 0, rows.data(), static_cast<tmsize_t>(rows.size())) < 0 ||
      TIFFWriteDirectory(page) == 0)
    fail(ErrorCode::internal, last_system_error());
}

}  // namespace hushpage::codecs
