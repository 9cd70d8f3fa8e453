#pragma once

// The decoders behind open_image, and what they share.

#include <csetjmp>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/bytes.h"
#include "image/page_source.h"

namespace hushpage::codecs {

PageImage decode_png(const Bytes& file, Ground ground);
PageImage decode_jpeg(const Bytes& file);
PageImage decode_webp(const Bytes& file, Ground ground);
std::unique_ptr<PageSource> open_tiff(const Bytes& file);
std::unique_ptr<PageSource> open_heic(const Bytes& file);
/// Loads libheif with its plug-ins, or throws.
std::string heif_library_file();

/// Refuses an image past the limits. Call it before taking memory for the pixels.
void check_image_size(std::uint64_t width, std::uint64_t height);

/// The orientation in an EXIF block, with or without its "Exif" prefix; 0 if there is none.
int exif_orientation(std::string_view exif);

/// How stored pixels are meant to be shown.
struct Geometry {
  int orientation = 0;                  ///< As in EXIF.
  double x_density = 0, y_density = 0;  ///< In any one unit; 0 if unknown.
  double units_per_inch = 0;            ///< 0 if the densities give only a ratio.
};

PageImage as_displayed(Image stored, const Geometry& geometry);

/// Runs calls into a C library that reports errors by longjmp to `jump`, and says whether they
/// finished. `work` must hold no object with a destructor across such a call.
template <typename Work>
bool finishes(std::jmp_buf& jump, const Work& work) {
  if (setjmp(jump) != 0) return false;
  work();
  return true;
}

}  // namespace hushpage::codecs
