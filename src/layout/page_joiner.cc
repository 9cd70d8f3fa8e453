#include "layout/page_joiner.h"

#include <re2/re2.h>

#include <utility>

#include "base/limits.h"
#include "formats/writers.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

constexpr int kReach = 2;           // In pages, since left and right ones may differ.
constexpr double kEdgeZone = 0.13;  // Of the page's height.

std::string margin_text(const Block& block) {
  return std::string(trim(write_text({"", {Page{.blocks = {block}}}})));
}

bool is_at_edge(const Block& block, const Page& page) {
  const bool is_plain = block.kind == BlockKind::text || block.kind == BlockKind::inline_run ||
                        block.kind == BlockKind::footnote;
  return !block.regions.empty() &&
         (block.is_furniture ||
          (is_plain && (block.regions[0].box.bottom < kEdgeZone * page.height ||
                        block.regions[0].box.top > (1 - kEdgeZone) * page.height)));
}

// The same, but for a number that counts the pages. Two totals that differ are not.
bool is_same_but_for_page(const std::string& first, const std::string& second, int pages_apart) {
  static const RE2 piece(R"((\D*)(\d{0,9}))");
  re2::StringPiece a(first);
  re2::StringPiece b(second);
  while (!a.empty() || !b.empty()) {
    std::array<std::string, 2> words;
    std::array<std::string, 2> numbers;
    if (!RE2::Consume(&a, piece, words.data(), numbers.data()) ||
        !RE2::Consume(&b, piece, &words[1], &numbers[1]) || words[0] != words[1] ||
        numbers[0].empty() != numbers[1].empty() || (words[0].empty() && numbers[0].empty()) ||
        (numbers[0] != numbers[1] && std::stoi(numbers[1]) - std::stoi(numbers[0]) != pages_apart))
      return false;
  }
  return true;
}

bool are_line_numbers(const std::string& text) {
  return text.find_first_not_of("0123456789 ") == std::string::npos &&
         text.find(' ') != std::string::npos;
}

bool lacks_level(const Block& block) {
  return block.kind == BlockKind::heading && block.type_size > 0;
}

double size_class(const Block& heading) { return std::round(heading.type_size * 2) / 2; }

Block* first_of_body(std::vector<Block>& blocks) {
  const auto found = std::ranges::find(blocks, false, &Block::is_furniture);
  return found == blocks.end() ? nullptr : &*found;
}

Block* last_table_of(Page& page) {
  for (auto block = page.blocks.rbegin(); block != page.blocks.rend(); ++block) {
    if (block->is_furniture || block->kind == BlockKind::footnote) continue;
    const bool is_at_foot =
        !block->regions.empty() && block->regions[0].box.bottom > 0.7 * page.height;
    return block->kind == BlockKind::table && is_at_foot ? &*block : nullptr;
  }
  return nullptr;
}

// How many of its first rows repeat those of `before`.
std::size_t repeated_rows(const Grid& before, const Grid& after, std::size_t rows,
                          std::size_t columns) {
  for (std::size_t at = 0; at < rows * columns; ++at) {
    if (before.at(at / columns, at % columns).text != after.at(at / columns, at % columns).text)
      return at / columns;
  }
  return rows;
}

// False if `next` is a table of its own.
bool append_table(Block& block, Block& next) {
  Table& table = block.table;
  Table& more = next.table;
  if (next.kind != BlockKind::table || more.columns != table.columns || !next.captions.empty() ||
      next.regions.empty() ||
      std::abs(next.regions[0].box.width() / block.regions[0].box.width() - 1) > 0.2 ||
      (table.rows + more.rows) * table.columns > limits::kTableCells)
    return false;
  const Grid before(table);
  const Grid after(more);
  const std::size_t repeated = repeated_rows(
      before, after, std::min({table.rows - 1, more.rows, std::size_t{3}}), table.columns);
  for (std::size_t column = 0; column < table.columns && repeated == 0; ++column) {
    const std::string& top = after.at(0, column).text;
    // Words above a column of figures are another header.
    if (is_figure(before.at(table.rows - 1, column).text) && has_letter(top) && !is_figure(top) &&
        top.size() > 3)
      return false;
  }
  if (std::ranges::any_of(more.cells, [&](const Cell& cell) {
        return cell.row < repeated && cell.row + cell.row_span > repeated;
      }))
    return false;
  for (Cell& cell : more.cells) {
    if (cell.row < repeated) continue;
    cell.row += table.rows - repeated;
    if (cell.role == CellRole::column_header) cell.role = CellRole::data;
    table.cells.push_back(std::move(cell));
  }
  block.continued_rows.push_back(table.rows);
  table.rows += more.rows - repeated;
  block.regions.push_back(next.regions[0]);
  return true;
}

}  // namespace

void PageJoiner::add(Page page) {
  for (const Block& block : page.blocks) {
    if (is_at_edge(block, page))
      edges_.push_back({page.report.number, margin_text(block), block.regions[0].box});
    if (!lacks_level(block)) continue;
    int& least = heading_sizes_[size_class(block)];
    const int depth = numbering_depth(block.text);
    if (depth > 0) least = least == 0 ? depth : std::min(least, depth);
  }
  waiting_.push_back(std::move(page));
  if (waiting_.size() > kReach) settle_next();
}

void PageJoiner::finish() {
  while (!waiting_.empty()) settle_next();
  for (Page& page : std::exchange(settled_, {})) take_(std::move(page));
}

bool PageJoiner::repeats(const Edge& edge) const {
  return std::ranges::any_of(edges_, [&](const Edge& other) {
    return other.page != edge.page && other.box.overlap_down(edge.box) > edge.box.height() / 2 &&
           is_same_but_for_page(edge.text, other.text, other.page - edge.page);
  });
}

void PageJoiner::settle_margins(Page& page) const {
  // A page that has nothing else repeats as a whole.
  const bool has_body = std::ranges::any_of(
      page.blocks, [&](const Block& block) { return !is_at_edge(block, page); });
  for (Block& block : page.blocks) {
    if (!block.is_furniture && !is_at_edge(block, page)) continue;
    const Box box = block.regions.empty() ? Box() : block.regions[0].box;
    const std::string text = margin_text(block);
    if (block.is_furniture && (is_page_number(text) || are_line_numbers(text))) continue;
    const bool is_running = has_body && repeats({page.report.number, text, box});
    if (is_running) {
      block = {box.top < page.height / 2 ? BlockKind::page_header : BlockKind::page_footer, text,
               block.regions, true};
    } else if (block.is_furniture) {
      block.is_furniture = false;
      block.kind = BlockKind::text;
    }
  }
}

// The first page's first block, if no heading is larger and only numbered ones are as large.
void PageJoiner::find_title(Page& page) {
  Block* first = first_of_body(page.blocks);
  if (first == nullptr || !lacks_level(*first) || numbering_depth(first->text) > 0 ||
      size_class(*first) != heading_sizes_.begin()->first)
    return;
  bool has_others = false;
  for (const Page& near : waiting_) {
    for (const Block& block : near.blocks) {
      if (!lacks_level(block) || &block == first) continue;
      if (size_class(block) == size_class(*first) && numbering_depth(block.text) == 0) return;
      has_others = true;
    }
  }
  if (!has_others) return;
  first->kind = BlockKind::title;
  if (heading_sizes_.begin()->second == 0) heading_sizes_.erase(heading_sizes_.begin());
}

void PageJoiner::settle_headings(Page& page) {
  if (page.report.number == 1) find_title(page);
  // Larger headings without numbers stand above those with.
  const auto numbered =
      std::ranges::find_if(heading_sizes_, [](const auto& size) { return size.second > 0; });
  const int above =
      numbered == heading_sizes_.end()
          ? 0
          : std::max(static_cast<int>(std::distance(heading_sizes_.begin(), numbered)) + 1 -
                         numbered->second,
                     0);
  for (Block& block : page.blocks) {
    if (!lacks_level(block)) continue;
    int level = 0;
    for (const auto& [size, depth] : heading_sizes_) {
      if (size >= size_class(block)) level = depth > 0 ? above + depth : level + 1;
    }
    const int depth = numbering_depth(block.text);
    block.level = std::max(depth > 0 ? above + depth : level, 1);
  }
}

void PageJoiner::settle_next() {
  settle_margins(waiting_.front());
  settle_headings(waiting_.front());
  Page page = std::move(waiting_.front());
  waiting_.pop_front();
  std::erase_if(edges_, [&](const Edge& edge) { return edge.page <= page.report.number - kReach; });
  Block* first = first_of_body(page.blocks);
  const bool goes_on = !settled_.empty() && first != nullptr &&
                       page.report.number == settled_.back().report.number + 1 &&
                       append_table(*last_table_of(settled_.front()), *first);
  if (goes_on) page.blocks.erase(page.blocks.begin() + (first - page.blocks.data()));
  if (!goes_on || first_of_body(page.blocks) != nullptr) {
    for (Page& done : std::exchange(settled_, {})) take_(std::move(done));
    if (last_table_of(page) == nullptr) return take_(std::move(page));
  }
  settled_.push_back(std::move(page));
}

}  // namespace hushpage::layout
