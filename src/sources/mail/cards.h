#pragma once

#include "sources/compound/format.h"

namespace hushpage::mail {

/// A calendar's entries (ICS) and contacts (vCard), written anew from their allowed properties.
extern const sources::CompoundFormat kCardsFormat;

}  // namespace hushpage::mail
