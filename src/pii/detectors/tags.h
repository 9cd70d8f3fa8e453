#pragma once

// What a token classifier's tags mean, in our types.

#include <span>
#include <string>
#include <vector>

#include "pii/types.h"

namespace hushpage::pii {

struct Tag {
  TypeId type = TypeId::none;
  bool begins = false;
};

/// BIO, BILOU, BIOES, or bare labels.
std::vector<Tag> read_tags(std::span<const std::string> names);

/// A letter, an accent or a digit.
bool is_word_character(int value);

}  // namespace hushpage::pii
