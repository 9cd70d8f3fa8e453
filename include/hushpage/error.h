#pragma once

#include <stdexcept>
#include <string>

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// Why a job failed. The values are the command line's exit codes.
enum class ErrorCode {
  internal = 1,       ///< Also a result that could not be written.
  usage = 2,          ///< A wrong option, or an output that already exists.
  input = 3,          ///< Unreadable input, or input past a limit.
  password = 4,       ///< The file needs a password, or another one.
  model = 5,          ///< The model is missing or fails its checks.
  verification = 7,   ///< A redacted file still held what was found, and was not saved.
  interrupted = 130,  ///< The caller cancelled.
};

/// The message names the file and the cause, and never quotes a document.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace hushpage
