#pragma once

// Image files that hold their pixels and their resolution, and nothing else. A `dpi` of 0 is none.

#include <memory>
#include <string>
#include <string_view>

#include "image/image.h"

struct tiff;

namespace hushpage::codecs {

/// As zlib and PDF's FlateDecode have it.
std::string deflated(std::string_view bytes);

std::string write_png(const Image& image, double dpi);
/// With one channel if the image is grey.
std::string write_jpeg(const Image& image, int quality, double dpi);
std::string write_webp(const Image& image, bool is_lossless);

/// Writes each page as it comes, without loss. Failures give the cause alone.
class TiffWriter {
 public:
  /// Of an empty file that can be read and written. It stays open.
  explicit TiffWriter(int descriptor);
  TiffWriter(const TiffWriter&) = delete;
  TiffWriter& operator=(const TiffWriter&) = delete;
  void add(const Image& image, double dpi);

 private:
  std::shared_ptr<tiff> tiff_;
};

}  // namespace hushpage::codecs
