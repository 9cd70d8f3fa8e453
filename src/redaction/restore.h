#pragma once

#include <functional>
#include <set>
#include <string>

#include "hushpage/progress.h"
#include "redaction/originals.h"
#include "sources/text/text_file.h"

namespace hushpage::redaction {

struct Restoration {
  std::uint64_t restored = 0;
  std::set<std::string> unknown;  ///< Placeholders that the ledger does not hold; they stay.
  /// Several inputs were redacted to this text, and its path does not tell which one it is of.
  bool is_ambiguous = false;

  std::vector<std::string> unknown_placeholders() const {
    std::vector<std::string> placeholders;
    placeholders.reserve(unknown.size());
    for (const std::string& name : unknown) placeholders.push_back('[' + name + ']');
    return placeholders;
  }
};

/// The placeholders and stand-ins of a passage's body, with the original of each.
std::vector<sources::Edit> find_replaced(const Passage& passage, const Originals& originals,
                                         Restoration& count);

/// What Ledger::files knows a file by. It also fills `starts`, if that is given.
std::string sha256_of_text(sources::Decoder decoder, TextStarts* starts = nullptr);

/// Of those that were redacted to one text, the one whose result lies at `path`. Null if those that
/// fit the path best differ.
const Ledger::Original* original_at(const std::filesystem::path& path,
                                    const std::vector<Ledger::Original>& originals);

/// The encoding in which the vault knows a file as a result, unless that is UTF-8; otherwise empty.
std::string stored_encoding(const sources::Input& input, const Ledger& ledger);

/// A file as it was redacted gets its exact original back. In any other text, each placeholder
/// becomes its value's fullest form. `write` takes the file's own encoding.
Restoration restore(const sources::TextFile& file, const std::filesystem::path& path,
                    const Originals& originals, const Observer& observer,
                    const std::function<void(std::string_view)>& write);

}  // namespace hushpage::redaction
