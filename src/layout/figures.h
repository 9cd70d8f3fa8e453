#pragma once

#include "layout/fragments.h"

namespace hushpage::layout {

/// The bars, slices and curves of a page's charts and diagrams.
std::vector<Box> chart_marks(const Evidence& page);

/// The page's pictures, each with its labels as its text. Those are taken out of `words`.
std::vector<Block> take_figures(const Evidence& page, const std::vector<Box>& marks,
                                const std::vector<Block>& tables, WordIds& words, double em);

/// Takes the caption that stands right above or below `box` out of `fragments`, if there is one and
/// none of the other `pictures` is much nearer to it.
Fragments take_caption(const Evidence& page, const Box& box, bool is_above,
                       const Fragments& pictures, Fragments& fragments);

}  // namespace hushpage::layout
