#pragma once

// PNG files with their transparency, which the decoders of pages flatten.

#include <optional>
#include <string>
#include <string_view>

#include "image/image.h"

namespace hushpage::codecs {

/// Nothing unless `file` is a sound PNG with a pixel that is not opaque.
std::optional<RgbaImage> read_transparent_png(std::string_view file);

std::string write_transparent_png(const RgbaImage& image);

}  // namespace hushpage::codecs
