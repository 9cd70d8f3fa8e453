#pragma once

#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/token.h"

namespace hushpage {

/// From spellings to ids. Flat, since std::unordered_map's allocations and cache misses would take
/// 0.1 s of every start.
class Vocabulary {
 public:
  /// No more than `capacity` spellings may be added.
  explicit Vocabulary(std::size_t capacity = 0) : slots_(std::bit_ceil(2 * capacity + 1)) {
    entries_.reserve(capacity);
  }

  /// Of two equal spellings, the later wins.
  void add(std::string_view spelling, TokenId id) {
    entries_.push_back({static_cast<std::uint32_t>(spellings_.size()),
                        static_cast<std::uint32_t>(spelling.size()), id});
    spellings_ += spelling;
    slots_[slot_of(spelling)] = static_cast<std::uint32_t>(entries_.size());
    longest_ = std::max(longest_, spelling.size());
  }

  TokenId find(std::string_view spelling) const {
    const std::uint32_t entry = slots_[slot_of(spelling)];
    return entry == 0 ? kNoToken : entries_[entry - 1].id;
  }

  /// In bytes.
  std::size_t longest() const { return longest_; }

 private:
  struct Entry {
    std::uint32_t offset, size;
    TokenId id;
  };

  // The slot that holds a spelling, or the empty one where it belongs.
  std::size_t slot_of(std::string_view spelling) const {
    for (std::size_t slot = std::hash<std::string_view>()(spelling);; ++slot) {
      slot &= slots_.size() - 1;
      if (slots_[slot] == 0) return slot;
      const Entry& entry = entries_[slots_[slot] - 1];
      if (std::string_view(spellings_.data() + entry.offset, entry.size) == spelling) return slot;
    }
  }

  std::string spellings_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_;  // 1 + an index into entries_, or 0.
  std::size_t longest_ = 0;
};

}  // namespace hushpage
