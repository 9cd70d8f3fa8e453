#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace hushpage::redaction {

/// Checksums of a text's first 1, 2, 4, 8 ... bytes. They tell another text from it soon after the
/// two part, long before a hash of the whole could.
struct TextStarts {
  void add(std::string_view bytes) {
    constexpr std::uint32_t kPrime = 16'777'619;  // Of FNV-1a.
    for (const char byte : bytes) {
      running = (running ^ static_cast<unsigned char>(byte)) * kPrime;
      if (std::has_single_bit(++size)) sums.push_back(running);
    }
  }

  bool may_grow_into(const TextStarts& whole) const {
    return size <= whole.size && sums.size() <= whole.sums.size() &&
           std::equal(sums.begin(), sums.end(), whole.sums.begin());
  }

  std::uint64_t size = 0;
  std::vector<std::uint32_t> sums;
  std::uint32_t running = 2'166'136'261;
};

}  // namespace hushpage::redaction
