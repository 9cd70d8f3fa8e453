#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace hushpage {

/// From 64-bit hashes, which stand for their keys, to small values. It is flat: a large table of
/// values costs one cache miss and some 25 bytes an entry, a third of std::unordered_map's.
template <typename Value>
class HashTable {
 public:
  bool empty() const { return size_ == 0; }

  const Value* find(std::uint64_t hash) const {
    if (empty()) return nullptr;
    const Slot& slot = slots_[place_of(hash)];
    return slot.is_used ? &slot.value : nullptr;
  }

  /// Adds `Value{}` if it is new. The reference lasts until the next call.
  Value& operator[](std::uint64_t hash) {
    if (4 * size_ >= 3 * slots_.size()) grow();
    Slot& slot = slots_[place_of(hash)];
    size_ += std::exchange(slot.is_used, true) ? 0 : 1;
    slot.hash = hash;
    return slot.value;
  }

 private:
  struct Slot {
    std::uint64_t hash = 0;
    Value value{};
    bool is_used = false;
  };

  std::size_t place_of(std::uint64_t hash) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;  // Spreads a weak hash's bits.
    for (std::size_t place = hash * kGoldenRatio >> 32;; ++place) {
      place &= slots_.size() - 1;
      if (!slots_[place].is_used || slots_[place].hash == hash) return place;
    }
  }

  void grow() {
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(16, 2 * slots_.size())));
    for (const Slot& slot : old) {
      if (slot.is_used) slots_[place_of(slot.hash)] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace hushpage
