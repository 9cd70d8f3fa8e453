#pragma once

// Resuming a redaction: its new results must agree with those that `--skip-existing` keeps.

#include "jobs/file_loop.h"
#include "redaction/replacer.h"

namespace hushpage {

/// Redacts a file again with the given replacer, to results that nobody sees.
using Draft =
    std::function<void(JobFile&, redaction::Replacer&, std::span<sources::Result* const>)>;

/// Each kept result is drafted again. Where it differs in its numbers alone, the run takes those
/// over; otherwise its file is flagged. No number that an existing result holds goes to anyone
/// else. Returns the files with people or values that the replacer did not know.
std::set<const JobFile*> agree_with_existing(FileLoop& loop, redaction::Replacer& replacer,
                                             const pii::Policy& policy, const Draft& draft);

}  // namespace hushpage
