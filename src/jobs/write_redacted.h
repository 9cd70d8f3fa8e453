#pragma once

#include "jobs/search.h"
#include "redaction/replacer.h"

namespace hushpage {

/// The second reading of a source: writes it without its findings, and verifies what was written.
/// `edits` get their replacements from `replacer`.
sources::Coverage write_redacted(const sources::Source& source, const Search& search,
                                 Search::Notes notes, redaction::Replacer& replacer,
                                 sources::Edits edits, std::span<sources::Result* const> results);

}  // namespace hushpage
