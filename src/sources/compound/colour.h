#pragma once

// Whether text can be told from its ground.

#include <cstdint>
#include <optional>
#include <string_view>

namespace hushpage::sources {

/// 0xRRGGBB. Nothing if it is not known.
using Colour = std::optional<std::uint32_t>;

inline constexpr Colour kBlack = 0x000000;
inline constexpr Colour kWhite = 0xFFFFFF;

/// "black", "white", hexadecimal digits with or without "#" and alpha before them, or "rgb(...)".
Colour colour_of(std::string_view text);

/// False if either is not known.
bool are_alike(Colour first, Colour second);

}  // namespace hushpage::sources
