#include "readers/table_choice.h"

#include "formats/writers.h"
#include "layout/layout.h"
#include "layout/wording.h"
#include "readers/table_fit.h"

namespace hushpage {
namespace {

using namespace reconciling;

// Signs of a wrong grid that need no truth: a wide gap within a cell's line, figures one above the
// other in a cell, and a sentence that goes on in the cell below.
std::size_t oddities_of(const Table& table, const Evidence& page) {
  std::size_t count = 0;
  const Grid grid(table);
  for (const Cell& cell : table.cells) {
    WordIds words;
    for (const WordSpan& span : cell.words) words.push_back(span.word);
    const layout::Fragments fragments = layout::phrases_of(page, words);
    const layout::Fragments lines = layout::lines_of(fragments);
    count += fragments.size() - lines.size();
    count += lines.size() > 1 && std::ranges::all_of(
                                     lines,
                                     [&](const layout::Fragment& line) {
                                       return layout::is_figure(layout::text_of(page, line.words));
                                     })
                 ? 1
                 : 0;
    if (cell.row == 0) continue;
    const std::string& above = grid.at(cell.row - 1, cell.column).text;
    count += above.find(' ') != std::string::npos && !layout::is_in_lower_case(above) &&
                     layout::runs_on(above, cell.text)
                 ? 1
                 : 0;
  }
  return count;
}

}  // namespace

bool take_better_table(const Page& reading, const Evidence& evidence, Block& block,
                       PageCheck& check) {
  const auto found =
      std::ranges::find_if(reading.blocks, [](const Block& one) { return one.table.rows > 1; });
  if (found == reading.blocks.end()) return false;
  Table table = found->table;
  const Box& box = block.regions[0].box;
  const WordIds words = layout::words_in(block);
  const TableFit fit = fit_table(table, evidence, words);
  const bool is_misread = block.doubt == Doubt::poor_ocr;
  const auto lost = std::ranges::count_if(
      fit.outside, [&](std::size_t id) { return evidence.words[id].is_sound(); });
  if (lost > 0 || fit.faults > (is_misread ? table.cells.size() / 10 : 0)) return false;
  UnreadInk ink(evidence);
  std::vector<Correction> corrections;
  for (std::size_t i = 0; i < fit.words.size(); ++i) {
    Mended mended = mend_text(table.cells[i].text, evidence, fit.words[i], box, ink);
    table.cells[i].text = std::move(mended.result.text);
    table.cells[i].words = std::move(mended.result.words);
    std::ranges::move(mended.corrections, std::back_inserter(corrections));
  }
  if (oddities_of(table, evidence) >= oddities_of(block.table, evidence) + (is_misread ? 1 : 0))
    return false;
  const auto text_of = [](const Table& one) {
    return write_text({"", {Page{.blocks = {{.table = one}}}}});
  };
  check.corrections.push_back(
      {Correction::Kind::table_reread, box, text_of(block.table), text_of(table)});
  std::ranges::move(corrections, std::back_inserter(check.corrections));
  block.table = std::move(table);
  return true;
}

}  // namespace hushpage
