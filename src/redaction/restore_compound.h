#pragma once

#include "redaction/restore.h"
#include "sources/compound/format.h"

namespace hushpage::redaction {

/// Gives each placeholder of an Office file, a mail or an archive its value's fullest form. A
/// nested file that has no text to restore, such as a PDF, stays as it is.
Restoration restore_compound(const sources::File& file, const Originals& originals,
                             const Observer& observer, const sources::Write& write,
                             sources::Omissions& omissions);

}  // namespace hushpage::redaction
