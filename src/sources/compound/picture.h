#pragma once

#include <functional>
#include <string>

#include "base/geometry.h"
#include "sources/compound/format.h"

namespace hushpage::sources {

/// How much of a picture's width or height is cut off at each side.
struct Crop {
  double left = 0, top = 0, right = 0, bottom = 0;

  auto operator<=>(const Crop&) const = default;
};

/// A picture within a document, cropped and redacted, with its transparency. A blank one stands
/// in for what cannot be read.
NewFile rewrite_picture(const std::string& name, const std::function<std::string()>& content,
                        const Crop& crop, Editor& editor);

/// Such as "image/png", for the extension of such a result.
std::string picture_type_of(const std::string& extension);

}  // namespace hushpage::sources
