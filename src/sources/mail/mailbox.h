#pragma once

#include "sources/compound/format.h"

namespace hushpage::mail {

/// MBOX. Each message is a nested file, so one that cannot be read does not stop the rest.
extern const sources::CompoundFormat kMailboxFormat;

}  // namespace hushpage::mail
