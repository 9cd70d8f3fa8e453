#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "text/code_points.h"

namespace hushpage {

// A source may put these between its values. No finding or cue reaches across either.
inline constexpr char kCellEnd = '\x1F';
inline constexpr char kRowEnd = '\x1E';

/// Decoded text that is searched for personal data in one go, with the structure that its source
/// knows. The search does not guess structure: what is not stated here is prose.
struct Passage {
  /// A cell, a JSON value, an attribute, a parameter or a form's box. No finding leaves its field.
  struct Field {
    Range place;
    /// What the source calls it, such as its column's heading or its key; may be empty.
    std::string label;
    /// It names other fields, as a heading or a key does, so a guess does not apply to it.
    bool is_label = false;
    /// The same for the values of one column of one table; 0 outside a table.
    std::uint32_t column = 0;
  };

  std::string text;
  /// The rest is context, which belongs to the passages before and after.
  Range body;
  /// If so, only kCellEnd and kRowEnd part cells; otherwise tabs, bars and wide gaps do too.
  bool is_table = false;
  /// In order of their starts. One may lie within another, as JSON does within a string.
  std::vector<Field> fields;
  bool is_from_ocr = false;  ///< If so, a value counts by its shape even where its checksum fails.

  /// Where a person would look for a text in its file.
  struct Location {
    /// Such as "sheet 2", "slide 3, notes" or "paragraph 12". It never quotes the file.
    std::string area;
    std::size_t row = 0, column = 0;  ///< Of a table, from 1; 0 where it is not known.

    bool operator==(const Location&) const = default;
  };
  /// Each holds from its offset in the text up to the next.
  std::vector<std::pair<std::size_t, Location>> locations;

  /// Of a byte of the text.
  Location location_at(std::size_t offset) const;
};

/// As a spreadsheet names it, from 1: A, B, ... Z, AA.
std::string column_name(std::size_t column);

}  // namespace hushpage
