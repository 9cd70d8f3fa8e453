#pragma once

#include <string_view>

#include "pii/claim.h"
#include "pii/tokens.h"

namespace hushpage::pii {

/// What a label announces.
struct Heading {
  TypeId type = TypeId::none;
  Reach reach = Reach::anywhere;
  explicit operator bool() const { return type != TypeId::none; }
};

/// Of a column's heading, a form's caption or a key: "Employee no.", "billingAddress2".
Heading read_heading(std::string_view text);

/// Whether a heading says whose names, and that is no kind of person that we know: "Account name".
bool may_name_things(std::string_view heading);

/// Whether it holds a letter's closing, or the caption of a place to sign.
bool announces_signature(std::string_view text);

/// Adds the claim for a value that a label announces. It is sure unless the label or the value is
/// vague. The number of an invoice or an order also objects to guesses at it.
void add_labelled(const Tokens& tokens, Stretch value, Claim claim, Reach reach, Claims& claims);

}  // namespace hushpage::pii
