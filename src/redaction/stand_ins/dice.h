#pragma once

#include <random>
#include <string>
#include <vector>

#include "base/secrets.h"

namespace hushpage::redaction {

/// Choices that are the same for the same secret, key and attempt, and tell nothing of the key.
class Dice {
 public:
  Dice(std::string_view secret, const std::string& key, int number)
      : attempt(number),
        engine_(std::stoull(keyed_hash(secret, std::to_string(number) + ':' + key).substr(0, 16),
                            nullptr, 16)) {}

  std::size_t below(std::size_t count) { return engine_() % count; }

  template <typename Item>
  const Item& one_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  /// From 0. The later ones must choose among more, since the first choices were taken.
  const int attempt;

 private:
  std::mt19937_64 engine_;
};

}  // namespace hushpage::redaction
