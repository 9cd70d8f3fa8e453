#pragma once

// The two forms that a page of a new PDF can have. Neither holds anything of the source but what
// the page shows outside its bars.

#include "pdf/write/new_page.h"
#include "sources/pages/bars.h"

namespace hushpage::pages {

struct CoveredPage {
  const PageRecord& record;
  std::span<const Removal> removals;
  const Cover& cover;
  const PageImage& image;  ///< With its bars.
};

/// The word that stands for writing that could not be read.
inline constexpr std::string_view kGapMark = "\uFFFD";

/// `is_printed` says of each word whether the file has it as text. A page with sound text gets no
/// words from OCR, which would only be scraps of its charts and logos.
bool has_sound_text(const std::vector<bool>& is_printed);

/// The size of an image's pixel on paper.
double points_per_pixel(const PageImage& image);

/// One picture, with the kept words unseen over it.
pdf::NewPage picture_page(const CoveredPage& page);

/// Text and drawings. `parts` are what `PageSource::rebuild` gives for its bars, at the resolution
/// of its image.
pdf::NewPage rebuilt_page(const CoveredPage& page, VectorPage parts);

}  // namespace hushpage::pages
