#include <cstdint>

#include "fuzz/exercise_parsers.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hushpage::exercise_parsers({reinterpret_cast<const char*>(data), size});
  hushpage::exercise_compound({reinterpret_cast<const char*>(data), size});
  return 0;
}
