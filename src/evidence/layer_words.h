#pragma once

#include "evidence/evidence.h"
#include "image/page_source.h"
#include "text/unicode.h"

namespace hushpage::evidence {

/// The confidence of a word whose characters may be wrongly mapped.
inline constexpr float kDoubtfulMapping = 0.5F;

struct LayerWords {
  /// The words that the page shows. Their `box` is not set: `bands` has it, as displayed.
  std::vector<PageWord> words;
  std::vector<Quad> bands;
  std::vector<Hidden> hidden;
  double angle = 0;  ///< Of most of them.

  double median_size() const;
};

inline bool needs_ocr(const PageWord& word) {
  return !word.is_sound() && count_code_points(word.text) > 1;
}

inline const Image& without_layer(const PageImage& page) {
  return page.layer.rest.bytes.empty() ? page.pixels : page.layer.rest;
}

LayerWords words_of_layer(const std::vector<Glyph>& glyphs);

}  // namespace hushpage::evidence
