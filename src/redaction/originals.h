#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "redaction/ledger.h"
#include "redaction/placeholder_forms.h"
#include "sources/text/rewriter.h"

namespace hushpage::redaction {

/// What a ledger's placeholders and stand-ins stand for, wherever a text has them.
class Originals {
 public:
  /// The ledger must outlive it.
  explicit Originals(const Ledger& given);

  /// A further one whose placeholders are told in all their forms.
  void add_type(const std::string& type) { forms_.add_type(type); }

  struct Found {
    std::vector<sources::Edit> edits;  ///< In order, with each value's fullest form.
    /// The placeholders that the ledger lacks, by their starts and names.
    std::vector<std::pair<std::size_t, std::string>> unknown;
    std::size_t end = 0;  ///< What follows can be told only with more text.
  };
  struct Reading {
    bool is_whole = true;  ///< No more text is to come.
    bool is_json = false;  ///< Its strings still have their escapes, so the values need them too.
  };
  /// Of `text` from `start` on. It looks at up to four bytes before that.
  Found find(std::string_view text, std::size_t start, Reading reading) const;

  const Ledger& ledger;

 private:
  const std::string* take_stand_in(TextCursor& cursor) const;

  PlaceholderForms forms_;
  std::vector<std::pair<std::string, std::string>> stand_ins_;  // Sorted, with their originals.
};

}  // namespace hushpage::redaction
