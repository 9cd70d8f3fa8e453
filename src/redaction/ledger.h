#pragma once

// What a vault or a mapping holds.

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "redaction/text_starts.h"
#include "text/code_points.h"

namespace hushpage::redaction {

struct Ledger {
  struct Entry {
    std::string type;
    std::string original;                 ///< Its fullest form.
    std::vector<std::string> identities;  ///< See pii::Finding.
    bool is_sure = false;                 ///< If so, a later run looks for it.
  };
  /// The old text for a place in a redacted file's UTF-8.
  struct Reversal {
    Range place;
    std::string old_text;
    bool operator==(const Reversal&) const = default;
  };
  /// What turns one result back into its input.
  struct Original {
    std::string result_path;  ///< Absolute; empty if it was printed or in memory.
    std::vector<Reversal> reversals;
    /// Empty if unknown. Without its accented names, a result may no longer show it.
    std::string encoding;
    TextStarts starts;  ///< Of the result. Version 1 has none.
  };
  using Entries = std::map<std::string, Entry, std::less<>>;

  /// By placeholder, without its brackets.
  Entries entries;
  /// By the SHA-256 of a redacted file's UTF-8. One person's placeholder stands for "Ilan" here and
  /// "Ilan Morvay" there, so only these give the exact original. Several inputs may redact alike.
  std::map<std::string, std::vector<Original>> files;
  /// Of version 1, whose identities must be made again from the originals.
  bool has_old_identities = false;

  /// The placeholders that a conversation's own texts held. They stand for nothing.
  std::set<std::string> reserved;
  Entries stand_ins;
  /// The words of which stand-ins are made, with their originals. An answer may use one alone.
  std::map<std::string, std::string> words;
  std::string secret;  ///< Stand-ins and the dates' offset follow from it.

  /// It replaces what an earlier result of that text and path had.
  void add(const std::string& sha256, Original original);
};

inline constexpr int kLedgerVersion = 2;

std::string write_ledger(const Ledger& ledger);
Ledger parse_ledger(std::string_view json, int version);

/// A ledger as the JSON that a client keeps. An empty text or object is a new one.
std::string write_mapping(const Ledger& ledger);
Ledger parse_mapping(std::string_view json);

}  // namespace hushpage::redaction
