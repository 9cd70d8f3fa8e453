#pragma once

// How inputs and models are named in messages and results.

#include <filesystem>
#include <string>

#include "base/fail.h"
#include "hushpage/document.h"

namespace hushpage {

inline bool is_standard_input(const std::filesystem::path& input) { return input == "-"; }

/// What an input's results are named after.
inline std::string stem_of(const std::filesystem::path& input) {
  return is_standard_input(input) ? "stdin" : input.stem().string();
}

inline std::string describe_input(const std::filesystem::path& input) {
  return is_standard_input(input) ? "standard input" : concat(input);
}

/// Why a reader stopped, as JSON says it.
inline const char* stop_name(PageStatus status) {
  if (status == PageStatus::token_limit) return "token_limit";
  return status == PageStatus::loop ? "loop" : status == PageStatus::failed ? "failed" : "end";
}

inline std::string model_context(const std::string& name) {
  return concat("cannot use the model \"", name, "\"");
}

}  // namespace hushpage
