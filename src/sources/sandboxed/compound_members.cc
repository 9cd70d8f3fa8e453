#include "sources/sandboxed/compound_members.h"

#include <algorithm>

#include "base/limits.h"

namespace hushpage::sources {
namespace {

using sandbox::Message, sandbox::require;
using Counts = std::vector<std::pair<Hidden, std::uint64_t>>;

void check(const Table& table) {
  require(std::max(table.rows, table.columns) <= limits::kTableCells);
  check_table_size(table.rows, table.columns);
  const auto fits = [](std::size_t first, std::size_t span, std::size_t all) {
    return first < all && span > 0 && span <= all - first;
  };
  for (const Cell& cell : table.cells) {
    require(fits(cell.row, cell.row_span, table.rows) &&
            fits(cell.column, cell.column_span, table.columns) && cell.words.empty());
  }
}

// Only a page that was drawn has words to point to.
void check(const Block& block) {
  constexpr int kDeepestLevel = 1000;
  require(block.level >= 0 && block.level <= kDeepestLevel && block.words.empty() &&
          block.continued_rows.empty() && std::ranges::all_of(block.fields, [](const Field& field) {
            return field.words.empty();
          }));
  check(block.table);
}

}  // namespace

Passage take_passage(Message& message) {
  // Mending faulty UTF-8 would move the places.
  const auto size = message.take<std::size_t>();
  auto passage = message.take<Passage>();
  const auto fits = [&](Range place) { return place.begin <= place.end && place.end <= size; };
  const auto begin_of = [](const Passage::Field& field) { return field.place.begin; };
  require(passage.text.size() == size && fits(passage.body) &&
          std::ranges::all_of(passage.fields, fits, &Passage::Field::place) &&
          std::ranges::is_sorted(passage.fields, {}, begin_of));
  return passage;
}

void put_pages(const std::vector<Page>& pages, Message& message) {
  message.add(pages.size());
  for (const Page& page : pages)
    message.add(page.report.number, page.report.notes, page.width, page.height, page.blocks);
}

std::vector<Page> take_pages(Message& message) {
  const auto count = message.take<std::size_t>();
  require(count <= limits::kArchiveEntries);
  std::vector<Page> pages(count);
  for (Page& page : pages) {
    page.report.number = message.take<int>();
    page.report.notes = message.take<std::vector<std::string>>();
    page.width = message.take<double>();
    page.height = message.take<double>();
    page.blocks = message.take<std::vector<Block>>();
    require(page.report.number >= 0 && page.width >= 0 && page.height >= 0);
    for_each_block(page.blocks, [](const Block& block) { check(block); });
  }
  return pages;
}

void put_omissions(const Omissions& omissions, Message& message) {
  message.add(Counts(omissions.hidden.begin(), omissions.hidden.end()), omissions.left_out,
              std::vector(omissions.flags.begin(), omissions.flags.end()));
}

void take_omissions(Message& message, Omissions& omissions) {
  for (const auto& [kind, count] : message.take<Counts>()) omissions.count(kind, count);
  std::ranges::move(message.take<decltype(omissions.left_out)>(),
                    std::back_inserter(omissions.left_out));
  for (const FlagReason flag : message.take<std::vector<FlagReason>>())
    omissions.flags.insert(flag);
}

}  // namespace hushpage::sources
