#pragma once

#include "image/page_source.h"

namespace hushpage::evidence {

struct WrittenArea {
  enum class Kind {
    text,
    formula,  ///< Drawn as curves.
    labels,   ///< Of a chart or a map, which stays a picture.
  };
  Box box;
  Kind kind = Kind::text;
};

/// The images and curves of a born-digital page that look like writing, such as a pasted table or
/// letters drawn as outlines. `pixels` lack the text layer. Lengths are in points.
std::vector<WrittenArea> written_areas(const PageImage& page, const Image& pixels, double em);

/// The level rules in images that lie behind the text, as a slide's table may have them.
std::vector<Box> rules_in_backgrounds(const PageImage& page, const Image& pixels, double em);

}  // namespace hushpage::evidence
