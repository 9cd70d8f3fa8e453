#pragma once

// Made-up numbers and codes. They come from the reserved ranges of rules/stand_ins.json, where one
// has the value's shape.

#include <string>
#include <string_view>

#include "pii/types.h"
#include "redaction/stand_ins/dice.h"

namespace hushpage::redaction {

/// Other letters and digits, of the same scripts and cases, between the same marks.
std::string scrambled(std::string_view value, Dice& dice);

/// Of a type such as `phone`, `card` or `ip_address`, or else scrambled.
std::string made_up_code(pii::TypeId type, std::string_view value, Dice& dice);

}  // namespace hushpage::redaction
