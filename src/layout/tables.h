#pragma once

#include <optional>

#include "document/document.h"
#include "layout/fragments.h"

namespace hushpage::layout {

/// The tables that rules draw cell by cell. Their words are taken out of `words`.
std::vector<Block> take_ruled_tables(const Evidence& page, WordIds& words);

struct AlignedTable {
  Block block;
  std::size_t bands = 0;
};

/// The table that only alignment shows, if one starts with the first band.
std::optional<AlignedTable> aligned_table_at(const Evidence& page, std::span<const Band> bands);

struct Slot {
  Cell cell;  ///< Columns count from the left.
  Fragments fragments;
};

/// Fills the cells, marks the header, and puts the columns in reading order.
Block table_of(const Evidence& page, std::vector<Slot> slots, std::size_t rows,
               std::size_t columns);

}  // namespace hushpage::layout
