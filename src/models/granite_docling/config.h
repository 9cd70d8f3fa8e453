#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <vector>

#include "ops/operation.h"
#include "tokenizer/token.h"

namespace hushpage::granite_docling {

struct TilingConfig {
  std::size_t long_edge = 0;
  std::size_t tile = 0;
  std::size_t patch = 0;
  double rescale = 0;
  std::array<float, 3> mean{}, deviation{};
};

struct VisionConfig {
  std::size_t width = 0, mlp_width = 0, layers = 0;
  Heads heads;
  std::size_t patch = 0;
  std::size_t grid = 0;     ///< Patches along a tile's side.
  std::size_t shuffle = 0;  ///< Patches along the side of one image token.
  float epsilon = 0;

  std::size_t tokens_per_tile() const { return (grid / shuffle) * (grid / shuffle); }
};

struct TextConfig {
  std::size_t width = 0, mlp_width = 0, layers = 0;
  Heads heads;
  std::size_t vocabulary = 0, positions = 0;
  float epsilon = 0, rope_theta = 0;
  bool tied_head = true;
};

struct ModelConfig {
  TilingConfig tiling;
  VisionConfig vision;
  TextConfig text;
  std::vector<TokenId> end_tokens;
};

/// Reads an Idefics3 checkpoint's JSON files, and refuses whatever we do not implement.
ModelConfig read_config(const std::filesystem::path& folder);

}  // namespace hushpage::granite_docling
