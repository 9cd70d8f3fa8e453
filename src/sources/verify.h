#pragma once

// Checks on a saved result. Each throws ErrorCode::verification, and quotes nothing.

#include <cstdint>
#include <set>
#include <string>
#include <unordered_map>

#include "base/fail.h"

namespace hushpage::sources {

template <typename... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  fail(ErrorCode::verification,
       "its redacted copy failed verification and was not saved: ", parts...);
}

/// Removed values, to be looked for in a result. The search shares no code with the one that found
/// them. It ignores white space, NUL bytes (so Latin UTF-16 matches) and most letter case.
class RemovedValues {
 public:
  /// Passes over what a result may hold by right or by chance: a single word ("Parkinson" is also a
  /// disease), fewer than six characters, or fewer than eight without a letter.
  void add(std::string_view value);
  /// The values that stand in `text` as whole words, once for each mention.
  std::multiset<std::string> mentions_in(std::string_view text) const;

 private:
  std::unordered_map<std::uint64_t, std::set<std::string>> by_opening_;
};

}  // namespace hushpage::sources
