#pragma once

// A single mail, which is written as EML whatever it came as.

#include "sources/compound/format.h"

namespace hushpage::mail {

extern const sources::CompoundFormat kMessageFormat;

}  // namespace hushpage::mail
