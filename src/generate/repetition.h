#pragma once

#include <cstddef>
#include <vector>

namespace hushpage {

/// Follows a growing sequence, and knows for each period how far back its end repeats.
template <typename Item>
class Repetition {
 public:
  explicit Repetition(std::size_t longest_period) : matches_(longest_period + 1) {}

  void push(Item item) {
    for (std::size_t period = 1; period < matches_.size() && period <= items_.size(); ++period) {
      matches_[period] = items_[items_.size() - period] == item ? matches_[period] + 1 : 0;
    }
    items_.push_back(std::move(item));
  }

  const std::vector<Item>& items() const { return items_; }

  struct Cycle {
    std::size_t period = 0;  ///< 0 if there is none.
    std::size_t length = 0;  ///< Of the whole repeating end, its first turn included.
  };

  /// The shortest cycle that the end has gone through `turns` times, over `length` items or more.
  Cycle find(std::size_t turns, std::size_t length) const {
    for (std::size_t period = 1; period < matches_.size(); ++period) {
      const std::size_t found = matches_[period] + period;
      if (found >= turns * period && found >= length) return {period, found};
    }
    return {};
  }

  /// The number of items up to the end of the cycle's first turn.
  std::size_t end_of_first_turn(Cycle cycle) const {
    return items_.size() - cycle.length + cycle.period;
  }

 private:
  std::vector<Item> items_;
  std::vector<std::size_t> matches_;
};

}  // namespace hushpage
