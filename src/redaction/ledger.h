#pragma once

// What a vault holds.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "text/code_points.h"

namespace hushpage::redaction {

struct Ledger {
  struct Entry {
    std::string type;
    std::string original;                 ///< Its fullest form.
    std::vector<std::string> identities;  ///< See pii::Finding.
  };
  /// The old text for a place in a redacted file's UTF-8.
  struct Reversal {
    Range place;
    std::string old_text;
  };

  /// By placeholder, without its brackets.
  std::map<std::string, Entry, std::less<>> entries;
  /// By the SHA-256 of a redacted file's UTF-8. One person's placeholder stands for "Ilan" here and
  /// "Ilan Morvay" there, so only these give the exact original.
  std::map<std::string, std::vector<Reversal>> files;
};

std::string write_ledger(const Ledger& ledger);
Ledger parse_ledger(std::string_view json);

}  // namespace hushpage::redaction
