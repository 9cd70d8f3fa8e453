#pragma once

// What every redacted form of a PDF or an image is made from. Lengths are in the page's units.

#include <string>
#include <vector>

#include "document/document.h"
#include "sources/finding.h"

namespace hushpage::pages {

using sources::Finding;
using sources::Flag;
using sources::Rule;

/// A word and its place on the page as displayed.
struct PlacedWord {
  std::string text;
  Point corner;  ///< The top left of its ink.
  double width = 0, height = 0, angle = 0;
  double size = 0;  ///< The em.
  double rise = 0;  ///< From the top of its ink to the top of the em.
  /// Only a model says so, and its place is an estimate.
  bool is_from_model = false;

  Affine to_page() const { return Affine::turn(angle).then(Affine::shift(corner.x, corner.y)); }
  Quad ink() const { return to_page()(corners_of({0, 0, width, height})); }
  /// One em high, whatever its letters.
  Quad band() const { return to_page()(corners_of({0, -rise, width, size - rise})); }
};

/// Every letter of the blocks lies in a span. A list item's marker has an empty one.
struct PageRecord {
  Page page;
  std::vector<PlacedWord> words;
  bool has_hidden_text = false;
};

struct Term {
  std::string text, type;
};

struct FileFindings {
  std::string sha256;  ///< Of the input.
  std::vector<Finding> findings;
  std::vector<Flag> flags;
  std::vector<Term> terms;  ///< Added by a reviewer, and still to be looked for.
  std::vector<sources::Withheld> withheld;
};

inline Finding rectangle_on(int page, const Box& box) {
  return {.rule = Rule::rectangle, .page = page, .regions = {corners_of(box)}, .is_reviewed = true};
}

}  // namespace hushpage::pages
