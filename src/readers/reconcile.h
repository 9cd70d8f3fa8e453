#pragma once

#include <functional>

#include "document/document.h"
#include "evidence/evidence.h"

namespace hushpage {

/// Reads a part of the page as a table. It has no rows if the reader found none.
using TableReader = std::function<Table(const Box&)>;

/// Mends a reader's blocks from the page's evidence, adds what it left out, and notes each change
/// in `page.check`. Boxes are in the evidence's frame. Gives the places where the reader read what
/// the evidence could not.
std::vector<Box> reconcile(Page& page, const evidence::Evidence& evidence,
                           const TableReader& read_table);

/// The share of the page's plausible words that the blocks hold; 1 if it has too few to tell.
double agreement(const std::vector<Block>& blocks, const evidence::Evidence& evidence);

}  // namespace hushpage
