#pragma once

// The texts of an Office file as its bytes have them, in every part. This shares no code with what
// writes a result from the allow-list.

#include "sources/compound/format.h"

namespace hushpage::office {

/// Gives each entry's name, each attribute, and each paragraph with its runs joined.
void audit_package(const sources::File& file, const sources::Write& use);

/// Edits the text that a reader sees, and leaves every other byte.
void restore_package(const sources::File& file, sources::Editor& editor,
                     const sources::Write& write);

}  // namespace hushpage::office
