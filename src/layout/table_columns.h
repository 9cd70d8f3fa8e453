#pragma once

#include "layout/tables.h"

namespace hushpage::layout {

/// Where two columns meet.
struct Divide {
  Interval gap;  ///< Of no width if a border draws it.
  bool is_drawn() const { return gap.width() == 0; }
};

/// From the left.
std::vector<Divide> divides_of(const Evidence& page, const std::vector<Band>& bands,
                               const Borders& borders);

/// A band's words by their columns. Words that run across a divide make a slot that spans it.
std::vector<Slot> slots_of(const Evidence& page, const Band& band,
                           const std::vector<Divide>& divides, const Borders& borders);

}  // namespace hushpage::layout
