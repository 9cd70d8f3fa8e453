#pragma once

// A page's structure from the places of its words. Regions are in the page's frame.

#include "document/document.h"
#include "layout/fragments.h"

namespace hushpage::layout {

/// Every word is in exactly one block.
std::vector<Block> lay_out_page(const Evidence& page, int number);
/// The same for some of its words, without pictures.
std::vector<Block> lay_out(const Evidence& page, WordIds words, int number);

/// Of its own text and cells.
WordIds words_in(const Block& block);
/// Around all its regions and those of what it holds.
std::optional<Box> extent_of(const Block& block);
/// Puts a block where a reader would come to it, and gives its index.
std::size_t insert_in_order(std::vector<Block>& blocks, Block block);

}  // namespace hushpage::layout
