#pragma once

// From a page's findings to what is painted over, and to the words that are left.

#include <span>

#include "image/page_source.h"
#include "sources/pages/page_findings.h"

namespace hushpage::pages {

/// An accepted finding, and what takes its place.
struct Removal {
  const Finding* finding = nullptr;
  std::string replacement;  ///< In text.
  std::string label;        ///< On its bars.
  std::string spoken;       ///< What a screen reader says for them.
  std::string reason;
};

struct Bar {
  Quad outline;
  std::string label;
  std::size_t removal = 0;
  bool is_note = false;  ///< It is white, covers only blank paper, and has a bar's reason.
};

struct Cover {
  std::vector<Bar> bars;
  /// For each word, the index of the removal that takes it, if one does.
  std::vector<std::optional<std::size_t>> takers;
  std::vector<Bar> notes;

  /// The bars, and then the notes.
  std::vector<Bar> painted() const {
    std::vector<Bar> all = bars;
    all.insert(all.end(), notes.begin(), notes.end());
    return all;
  }
};

/// One bar for each value and line, and for each region. A word that touches one goes with it.
/// Throws if a finding would have no bar on the page.
Cover cover_of(const PageRecord& record, std::span<const Removal> removals);

/// The pixels that result depend on none of those under the bars.
void burn(std::span<const Bar> bars, PageImage& page);

}  // namespace hushpage::pages
