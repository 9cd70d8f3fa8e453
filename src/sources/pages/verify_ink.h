#pragma once

// Checks on the pixels of a saved page.

#include "sources/pages/bars.h"

namespace hushpage::pages {

/// `place` is in the page's units.
bool is_black(const PageImage& page, const Quad& place);

/// Whether each bar's pixels are the bar's own: black, but for its label.
bool are_bars_opaque(const PageImage& saved, std::span<const Bar> bars);

/// Whether the ink of the removed `words` is gone. It does not look at the bars. Nor does it trust
/// a word's place: it takes the letters that `original` shows there, and follows their strokes
/// wherever they lead. The labels of `saved` must have been painted over.
bool is_ink_gone(const PageImage& original, const PageImage& saved,
                 std::span<const PlacedWord> words);

}  // namespace hushpage::pages
