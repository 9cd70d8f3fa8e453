#pragma once

#include <string_view>
#include <vector>

#include "hushpage/document.h"

namespace hushpage {

/// In the limit's unit. That of two texts in a row is at most the sum of theirs.
std::size_t size_of(std::string_view text, const ChunkLimit& limit);

/// Parts within the limit. They end at the strongest break that leaves them fairly full: a line, a
/// sentence, a word, or at worst a character.
std::vector<std::string_view> cut_to_size(std::string_view text, const ChunkLimit& limit);

}  // namespace hushpage
