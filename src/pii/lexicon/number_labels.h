#pragma once

#include "pii/tokens.h"

namespace hushpage::pii {

/// Labels that no list could hold: any noun with "no.", "#" or "ID". After a word for a person, as
/// in "Tenant ref.", it is the person's number; otherwise it is Reach::vague. Call it once the
/// listed labels are marked.
void label_numbers(Tokens& tokens);

}  // namespace hushpage::pii
