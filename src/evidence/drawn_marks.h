#pragma once

#include "evidence/evidence.h"

namespace hushpage::evidence {

/// Makes words of the check boxes and bullets that a page draws: "☐", "☒" and "•". They leave
/// `drawings`. All boxes are in the frame.
void read_drawn_marks(std::vector<CheckBox> fields, std::vector<Drawing>& drawings,
                      Evidence& evidence);

}  // namespace hushpage::evidence
