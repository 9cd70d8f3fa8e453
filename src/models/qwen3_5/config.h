#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "models/qwen3_5/geometry.h"
#include "ops/operation.h"
#include "tokenizer/token.h"

namespace hushpage::qwen3_5 {

struct VisionConfig {
  std::size_t layers = 0, width = 0, mlp_width = 0, heads = 0;
  std::size_t table_side = 0;  ///< Of the square of learnt positions.
  float rope_theta = 0;
};

struct TextConfig {
  std::size_t vocabulary = 0, width = 0, mlp_width = 0;
  std::vector<bool> is_recurrent;  ///< Per layer: Gated DeltaNet, or attention.
  Heads heads;
  DeltaHeads delta_heads;
  std::size_t convolution_taps = 0;
  float epsilon = 0;
  bool tied_head = true;

  std::size_t turned = 0;  ///< The dimensions of a head that M-RoPE turns.
  float rope_theta = 0;
  std::array<std::size_t, 3> sections{};  ///< The frequencies that time, row and column take.
  std::size_t positions = 0;
};

struct ModelConfig {
  VisionConfig vision;
  TextConfig text;
  PixelLimits pixels;
  TokenId image_token = 0;
  std::vector<TokenId> end_tokens;
};

bool is_qwen3_5(const std::filesystem::path& folder);
/// Refuses what we do not implement.
ModelConfig read_config(const std::filesystem::path& folder);

}  // namespace hushpage::qwen3_5
