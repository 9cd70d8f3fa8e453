#pragma once

// Values that are known by what stands before or above them.

#include <string_view>
#include <vector>

#include "pii/tokens.h"

namespace hushpage::pii {

/// "Passport no.: K4471920", "born on 4 March 1980".
void find_labelled(const Tokens& tokens, std::vector<Claim>& claims);

struct Heading {
  TypeId type = TypeId::none;
  Reach reach = Reach::anywhere;
  explicit operator bool() const { return type != TypeId::none; }
};

/// What a column's heading or a member's name announces: "Employee no.", "billingAddress2".
Heading read_heading(std::string_view text);

/// Takes a whole cell, if it can be what its heading announces.
void find_headed(const Tokens& tokens, Stretch cell, Heading heading, std::vector<Claim>& claims);

}  // namespace hushpage::pii
