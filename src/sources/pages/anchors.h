#pragma once

#include "evidence/evidence.h"
#include "sources/pages/page_findings.h"

namespace hushpage::pages {

/// Ties all of a page's text to places. The evidence's words keep their ids. Each word that only a
/// model read is added, over the stretch between its trusted neighbours, else their lines, else
/// its block.
PageRecord anchor_page(Page page, const evidence::Evidence& evidence);

/// Calls `visit` with each text of a block, and its spans.
template <typename OneBlock, typename Visit>
void for_each_text(OneBlock& block, const Visit& visit) {
  visit(block.text, block.words);
  for (auto& cell : block.table.cells) visit(cell.text, cell.words);
  for (auto& field : block.fields) visit(field.text, field.words);
}

}  // namespace hushpage::pages
