#pragma once

// Reading a redacted file again. Each check throws ErrorCode::verification, and quotes nothing.

#include <unordered_map>

#include "base/fail.h"
#include "sources/pages/bars.h"

namespace hushpage::redaction {

template <typename... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  fail(ErrorCode::verification,
       "its redacted copy failed verification and was not saved: ", parts...);
}

/// What a saved page must be.
struct ExpectedPage {
  double width = 0, height = 0;
  std::vector<pages::Bar> bars;
  std::string kept_text;
};

/// Its size, the pixels under each bar, and that its text is of kept words and clear of the bars.
void verify_page(const PageImage& saved, const ExpectedPage& expected, int number);

/// The removed values that no output could hold by chance, or as part of its own syntax.
class RemovedValues {
 public:
  void add(std::string_view value);
  /// A reviewer may keep one mention of a value, and remove another.
  void excuse_those_in(std::string_view kept_text);
  /// In UTF-8, and in UTF-16 of either byte order.
  void verify_absent_from(std::string_view bytes) const;

 private:
  template <typename Visit>
  void find(std::string_view bytes, const Visit& visit) const;

  std::unordered_multimap<std::uint64_t, std::string> by_opening_;
};

}  // namespace hushpage::redaction
