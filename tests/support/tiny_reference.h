#pragma once

// What tools/reference/tiny_checkpoint.py recorded from transformers.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "image/image.h"
#include "support/helpers.h"

namespace hushpage {

inline const nlohmann::json& tiny_results() {
  static const auto results =
      nlohmann::json::parse(read_file(tiny_checkpoint() / "expected/results.json"));
  return results;
}

/// The pixels of that script's noise_page, for one of its recorded sizes.
inline Image noise_page(const nlohmann::json& size) {
  Image page(size.at("width"), size.at("height"));
  for (std::uint64_t i = 0; i < page.bytes.size(); ++i) {
    const auto mixed = static_cast<int>((i * i * 2654435761 >> 13) % 512);
    page.bytes[i] = static_cast<std::uint8_t>(std::clamp(mixed - 128, 0, 255));
  }
  return page;
}

}  // namespace hushpage
