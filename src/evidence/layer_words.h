#pragma once

#include "evidence/evidence.h"
#include "image/text_layer.h"

namespace hushpage::evidence {

/// The confidence of a word whose characters may be wrongly mapped.
inline constexpr float kDoubtfulMapping = 0.5F;

struct LayerWords {
  /// The words that the page shows. Their `box` is not set: `bands` has it, as displayed.
  std::vector<PageWord> words;
  std::vector<Quad> bands;
  std::vector<Hidden> hidden;
  double angle = 0;  ///< Of most of them.
};

LayerWords words_of_layer(const std::vector<Glyph>& glyphs);

}  // namespace hushpage::evidence
