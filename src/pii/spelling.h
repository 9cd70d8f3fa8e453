#pragma once

#include <cstdint>
#include <string_view>

namespace hushpage::pii {

/// A running 64-bit hash (FNV-1a) of a phrase's letters and digits, wherever its tokens part:
/// "date of birth", "date_of_birth" and "dateOfBirth" are spelt alike.
struct Spelling {
  std::uint64_t hash = 0xCBF29CE484222325;
  std::size_t size = 0;

  void add(char byte) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    ++size;
  }
  void add(std::string_view bytes) {
    for (const char byte : bytes) add(byte);
  }
};

}  // namespace hushpage::pii
