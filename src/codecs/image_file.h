#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "image/page_source.h"

namespace hushpage {

enum class ImageKind { png, jpeg, webp, tiff, heic };

/// By its first bytes.
std::optional<ImageKind> image_kind_of(std::string_view content);

/// Opens a PNG, JPEG, TIFF, WebP or HEIC file, known by its content. Null if it is none of them.
std::unique_ptr<PageSource> open_image(const Bytes& file);

std::string encode_png(const Image& image);

}  // namespace hushpage
