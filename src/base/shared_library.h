#pragma once

#include <dlfcn.h>

#include <string>
#include <vector>

#include "base/fail.h"

namespace hushpage {

/// A library loaded at run time, and kept for the life of the process.
class SharedLibrary {
 public:
  /// Loads the first candidate that opens. `advice` tells the user how to get one.
  SharedLibrary(const std::vector<std::string>& candidates, const std::string& advice) {
    for (const std::string& candidate : candidates) {
      handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
      file_ = candidate;
      if (handle_ != nullptr) return;
    }
    fail(ErrorCode::input, advice, " (", dlerror(), ")");
  }

  /// Converts to whatever function pointer it initialises.
  struct Symbol {
    void* address;
    template <typename Function>
    operator Function*() const {  // NOLINT(google-explicit-constructor)
      return reinterpret_cast<Function*>(address);
    }
  };

  /// The candidate that opened.
  const std::string& file() const { return file_; }

  /// Null if it is absent.
  void* find(const char* name) const { return dlsym(handle_, name); }

  Symbol operator[](const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) fail(ErrorCode::input, "a library is too old: ", dlerror());
    return {address};
  }

 private:
  void* handle_ = nullptr;
  std::string file_;
};

}  // namespace hushpage
