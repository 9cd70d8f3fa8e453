#pragma once

#include <cstddef>

#include "image/image.h"

namespace hushpage {

/// Byte for byte what Pillow 13 gives for `resize((width, height), LANCZOS)`.
Image resize_lanczos(const Image& image, std::size_t width, std::size_t height);
/// The same for BICUBIC.
Image resize_bicubic(const Image& image, std::size_t width, std::size_t height);

}  // namespace hushpage
