#pragma once

// A regular expression that a client wrote for Python. ICU has its lookarounds and its Unicode
// classes, which RE2 lacks. But it backtracks, so a request's searches share a time limit.

#include <chrono>
#include <functional>
#include <memory>

#include "hushpage/progress.h"
#include "text/settings_file.h"

namespace hushpage::server {

class SearchTime {
 public:
  explicit SearchTime(const Observer& observer) : observer_(observer) {}

 private:
  friend class ClientPattern;
  static constexpr std::chrono::seconds kLimit{5};

  const Observer& observer_;
  std::chrono::steady_clock::duration spent_{};
};

class ClientPattern {
 public:
  /// `flags` are those of Python's `re`; by default Presidio's. Errors name `source`.
  ClientPattern(const std::string& regex, const Setting& flags, Setting source);
  /// One that matches any of `terms` as whole words.
  static ClientPattern of_terms(const Setting& terms, const Setting& flags);

  /// Calls `take` with the code points at which each match, unless empty, starts and ends.
  void find(const std::string& text, SearchTime& time,
            const std::function<void(std::size_t, std::size_t)>& take) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
  Setting source_;
};

}  // namespace hushpage::server
