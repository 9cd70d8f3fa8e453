#pragma once

// Made-up values that consist of words. Each is empty if none can be made.

#include "redaction/stand_ins/dice.h"
#include "redaction/stand_ins/words.h"

namespace hushpage::redaction {

/// `identity` is the person's, as in pii::Finding.
std::string made_up_name(std::string_view name, const std::string& identity, MadeUpWords& words,
                         Dice& dice);

/// Of an address, a town or an organisation. Words such as "Street" and "Ltd" stay.
std::string made_up_place(std::string_view place, MadeUpWords& words, Dice& dice);

/// Of a user name, or of an e-mail address, which gets a domain that is reserved for examples.
std::string made_up_account(std::string_view account, MadeUpWords& words, Dice& dice);

}  // namespace hushpage::redaction
