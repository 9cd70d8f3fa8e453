#pragma once

#include <filesystem>

#include "hushpage/device.h"

namespace hushpage {

/// How a model is to be run.
struct Compute {
  // NOLINTNEXTLINE(google-explicit-constructor): most callers choose only the threads.
  Compute(int thread_count = 0, bool rounds = false, Device where = Device::automatic)
      : threads(thread_count), is_fast(rounds), device(where) {}

  int threads;   ///< 0 for one for each usable CPU.
  bool is_fast;  ///< Large products and attention with rounded factors, which can change a result.
  Device device;
  /// Where integer copies of weights are kept between runs. If null, they stay in memory.
  std::filesystem::path (*weights_folder)() = nullptr;
};

}  // namespace hushpage
