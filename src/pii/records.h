#pragma once

// The values of a passage that may be about one person: a table's row or column, or a form.

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "pii/person_name.h"

namespace hushpage::pii {

struct Record {
  enum class Kind {
    row,
    column,  ///< Of a table whose labels run down its first column.
    lines,   ///< Of the form "Label: value", one below the other.
  };
  struct Cell {
    Stretch words;
    std::string_view label;  ///< Within the passage.
    /// Passage::Field::column, if the cell stands under a header; otherwise 0.
    std::uint32_t column = 0;
    Stretch label_words;          ///< Not of a row.
    bool is_among_names = false;  ///< Its line has names in several columns. Not of a row.
  };
  Kind kind = Kind::row;
  std::vector<Cell> cells;
};

/// Whether a person's name fills most of these tokens.
using IsName = std::function<bool(Stretch)>;

/// The rows first. A table is given both ways, since only its names tell which is right.
std::vector<Record> records_of(const Passage& passage, const Tokens& tokens, const IsName& is_name);

/// A name whose parts have cells of their own, as under "First name" and "Surname".
struct SplitName {
  PersonName name;
  std::vector<Stretch> parts;
};
/// `claims` are in order, and in the folded text.
std::vector<SplitName> split_names_of(const Passage& passage, const Tokens& tokens,
                                      std::span<const Claim> claims);

}  // namespace hushpage::pii
