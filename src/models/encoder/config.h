#pragma once

#include <cstddef>
#include <optional>

#include "checkpoint/config.h"

namespace hushpage::encoder {

enum class Family { bert, roberta, deberta };

struct EncoderConfig {
  Family family = Family::bert;
  std::size_t vocabulary = 0, width = 0, hidden = 0, layers = 0, heads = 0;
  float epsilon = 0;

  // Absolute positions and token types: 0 where there is no such table.
  std::size_t positions = 0, first_position = 0, token_types = 0;

  // DeBERTa's relative positions. Their table has 2 * span rows.
  std::size_t span = 0;
  std::size_t log_from = 0;  ///< Larger distances share buckets; 0 if none do.
  std::size_t max_distance = 0;
  bool norms_positions = false;
};

std::optional<Family> family_of(const Config& json);

/// Refuses what we do not implement.
EncoderConfig read_config(const Config& json);

}  // namespace hushpage::encoder
