#pragma once

#include "jobs/search.h"
#include "redaction/replacer.h"

namespace hushpage {

/// For the first reading, which `replacer` must see.
Search::Watcher watcher_for(redaction::Replacer& replacer);

/// For Edits::on_change: adds what undoes each change to `reversals`, unless it is not to be
/// stored.
decltype(sources::Edits::on_change) note_reversals(
    const redaction::Replacer& replacer, std::vector<redaction::Ledger::Reversal>& reversals);

/// The second reading of a source: writes it without its findings, and verifies what was written.
/// `edits` get their replacements from `replacer`.
sources::Coverage write_redacted(const sources::Source& source, const Search& search,
                                 Search::Notes notes, redaction::Replacer& replacer,
                                 sources::Edits edits, std::span<sources::Result* const> results);

}  // namespace hushpage
