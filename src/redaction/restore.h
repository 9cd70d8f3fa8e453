#pragma once

#include <functional>
#include <string>

#include "hushpage/progress.h"
#include "redaction/ledger.h"
#include "sources/text/rewriter.h"
#include "sources/text/text_file.h"

namespace hushpage::redaction {

struct Restoration {
  std::uint64_t restored = 0;
  std::uint64_t unknown = 0;  ///< Placeholders that the vault does not hold; they stay.
  /// Several inputs were redacted to this text, and its path does not tell which one it is of.
  bool is_ambiguous = false;
};

/// With the original of each.
std::vector<sources::Edit> find_placeholders(const Passage& passage, const Ledger& ledger,
                                             Restoration& count);

/// What Ledger::files knows a file by.
std::string sha256_of_text(sources::Decoder decoder);

/// The encoding in which the vault knows a file as a result, unless that is UTF-8; otherwise empty.
std::string stored_encoding(const sources::Input& input, const Ledger& ledger);

/// A file as it was redacted gets its exact original back. In any other text, each placeholder
/// becomes its value's fullest form. `write` takes the file's own encoding.
Restoration restore(const sources::TextFile& file, const std::filesystem::path& path,
                    const Ledger& ledger, const Observer& observer,
                    const std::function<void(std::string_view)>& write);

}  // namespace hushpage::redaction
