#pragma once

// From tagged tokens to entities, as transformers' pipeline does it.

#include <string>
#include <vector>

#include "hushpage/extract.h"
#include "models/token_classifier/model.h"

namespace hushpage::token_classifier {

/// The overlap of windows that Presidio gives the pipeline.
inline constexpr std::size_t kPipelineOverlap = 16;

struct TaggedEntity {
  std::string label;
  Range place;
  float score = 0;
};

/// "PER" of "B-PER".
std::string_view label_of(std::string_view tag);

std::vector<TaggedEntity> group_entities(const std::vector<Window>& windows,
                                         const std::vector<std::string>& tags,
                                         Aggregation aggregation);

}  // namespace hushpage::token_classifier
