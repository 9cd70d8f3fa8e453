#pragma once

// Images in the codings that a PDF can hold.

#include <optional>

#include "image/image.h"
#include "image/stored_page.h"

namespace hushpage::codecs {

/// The file's own data, unless a PDF cannot hold that. The file has been decoded before.
std::optional<StoredImage> stored_jpeg(const Bytes& file);
std::optional<StoredImage> stored_png(const Bytes& file);

/// Print on even paper loses only some levels in its edges. Anything else becomes a JPEG.
StoredImage stored_small(Image pixels);
/// As a PNG would hold it.
StoredImage stored_exactly(const Image& pixels);
/// For a photograph that has lost its finest detail before.
StoredImage stored_as_jpeg(const Image& pixels, int quality);

}  // namespace hushpage::codecs
