#pragma once

#include <cerrno>
#include <sstream>
#include <string>
#include <system_error>

#include "hushpage/error.h"

namespace hushpage {

/// Joins anything printable. A std::filesystem::path prints in quotes.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

template <typename... Parts>
[[noreturn]] void fail(ErrorCode code, const Parts&... parts) {
  throw Error(code, concat(parts...));
}

/// Input past a limit. It refuses the whole file, even where a damaged part would be left out.
class LimitError : public Error {
 public:
  explicit LimitError(const std::string& message) : Error(ErrorCode::input, message) {}
};

template <typename... Parts>
[[noreturn]] void fail_past_limit(const Parts&... parts) {
  throw LimitError(concat(parts...));
}

/// Runs `work`, and puts `context` (usually the file) before the cause of any Error.
template <typename Work>
auto with_context(const std::string& context, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::interrupted) throw;
    fail(error.code(), context, ": ", error.what());
  }
}

inline std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace hushpage
