#pragma once

namespace hushpage {

/// How a model is to be run.
struct Compute {
  // NOLINTNEXTLINE(google-explicit-constructor): most callers choose only the threads.
  Compute(int thread_count = 0, bool in_integers = false)
      : threads(thread_count), is_fast(in_integers) {}

  int threads;   ///< 0 for one for each usable CPU.
  bool is_fast;  ///< Large products in integers, which can change a result.
};

}  // namespace hushpage
