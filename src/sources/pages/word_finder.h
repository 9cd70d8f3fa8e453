#pragma once

#include <optional>

#include "layout/box_index.h"
#include "sources/pages/page_findings.h"

namespace hushpage::pages {

/// Finds the word that is printed at a place.
class WordFinder {
 public:
  explicit WordFinder(const std::vector<PlacedWord>& words);

  /// Where words overlap, as under a watermark, it is the one nearest in `size`, if that is given,
  /// and then the one whose middle is nearest.
  std::optional<std::size_t> at(Point point, double size = 0) const;

 private:
  const std::vector<PlacedWord>& words_;
  layout::BoxIndex index_;
};

}  // namespace hushpage::pages
