#include <cstdint>
#include <cstdlib>

#include "fuzz/exercise_parsers.h"

// CMake builds a fuzzer for each.
#ifndef HUSHPAGE_EXERCISE
#define HUSHPAGE_EXERCISE exercise_parsers
#endif

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  setenv("HUSHPAGE_SANDBOX", "off", 0);  // libFuzzer sees only this process.
  hushpage::HUSHPAGE_EXERCISE({reinterpret_cast<const char*>(data), size});
  return 0;
}
