#pragma once

// Values that OCR has spoilt.

#include <set>
#include <string>
#include <string_view>

namespace hushpage::pii {

/// "1O/O3/l968" as "10/03/1968". The length stays.
std::string with_digits_mended(std::string word);

/// The words of the names that a run has found, to know them again when misread.
class NameSpellings {
 public:
  void add(std::string_view name);
  /// The known word that this one is a letter away from, or two if it is long; empty if none.
  std::string nearest(std::string_view word) const;

 private:
  std::set<std::string> words_;
};

/// Whether so many bytes, changed, added or dropped, turn one into the other.
bool is_within_edits(std::string_view first, std::string_view second, int edits);

}  // namespace hushpage::pii
