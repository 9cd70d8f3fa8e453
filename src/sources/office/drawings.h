#pragma once

// What shapes, pictures and charts hide, in a file of any of the three applications.

#include <functional>
#include <optional>
#include <string>

#include "sources/office/new_package.h"

namespace hushpage::office {

/// Removes hidden shapes, links, embedded objects and the names that no reader sees.
void clean_drawings(OpenPart& part, sources::Omissions& omissions);

/// Takes the crop out of a picture's fill, or of VML's image.
sources::Crop take_crop(Element& holder);

/// Removes the lists and extensions that have lost their content, which Office would call damage.
void drop_empty_wrappers(Element& root);

/// Makes the references of a chart that `is_lost` accepts into the values that it has cached.
void freeze_chart_references(Element& chart, const std::function<bool(std::string&)>& is_lost);

/// In EMU, before any rotation. Nothing for a shape that inherits its place.
std::optional<Box> box_of(const Element& shape);

}  // namespace hushpage::office
