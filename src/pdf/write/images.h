#pragma once

#include "image/stored_page.h"
#include "pdf/write/new_page.h"
#include "pdf/write/object_file.h"

namespace hushpage::pdf {

/// Gives its object.
int add_image(ObjectFile& file, const StoredImage& image);

/// From the unit square in which PDF draws an image to its place, where it is upright.
Affine placement_of(const PlacedImage& placed);

}  // namespace hushpage::pdf
