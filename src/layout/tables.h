#pragma once

#include <optional>

#include "layout/fragments.h"

namespace hushpage::layout {

/// Rules, and the edges of shaded cells and bands.
struct Borders {
  std::vector<Box> across, down;
  std::vector<Point> joints;  ///< Where two level ones meet end to end, with no upright.
};

/// Those that touch or abut are one.
Borders borders_of(const Evidence& page);

/// The tables that rules or shading mark out, unless `charts` cover their place. Their words are
/// taken out of `words`.
std::vector<Block> take_ruled_tables(const Evidence& page, WordIds& words,
                                     const std::vector<Box>& charts = {});

/// The tables of a tagged PDF, where the tags agree with the page.
std::vector<Block> take_tagged_tables(const Evidence& page, WordIds& words);

struct AlignedRun {
  std::size_t bands = 0;
  std::optional<Block> table;  ///< Unless they are something else, such as columns of text.
};

/// The bands whose gaps line up with the first one's.
AlignedRun aligned_run_at(const Evidence& page, std::span<const Band> bands);

/// The table that some words make between their borders, which may be none.
std::optional<Block> table_in(const Evidence& page, const Fragments& fragments,
                              const Borders& borders);

/// Titles with their pages' numbers. Those are lines, and no table.
bool are_contents(const Evidence& page, std::span<const Band> bands);

struct Slot {
  Cell cell;  ///< Columns count from the left.
  Fragments fragments;
};

/// Fills the cells, marks the header, and puts the columns in reading order.
Block table_of(const Evidence& page, std::vector<Slot> slots, std::size_t rows,
               std::size_t columns);

}  // namespace hushpage::layout
