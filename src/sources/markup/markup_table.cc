#include "sources/markup/markup_table.h"

#include <algorithm>

namespace hushpage::sources {

void MarkupTable::add_cell(Range place, std::uint64_t row, Span span) {
  constexpr std::size_t kMostColumns = 1024;
  if (row != row_) {
    for (std::size_t& taken : rows_taken_) taken -= taken > 0 ? 1 : 0;
    column_ = 0;
  }
  if (row != row_ || rows_.empty()) rows_.emplace_back();
  row_ = row;
  while (column_ < rows_taken_.size() && rows_taken_[column_] > 0) ++column_;
  if (column_ >= kMostColumns) return;
  rows_.back().resize(column_, {place.begin, place.begin});
  rows_.back().push_back(place);
  const std::size_t end = std::min(column_ + span.columns, kMostColumns);
  rows_.back().resize(end, {place.end, place.end});
  rows_taken_.resize(std::max(rows_taken_.size(), end));
  for (; column_ < end; ++column_) rows_taken_[column_] = span.rows;
}

void MarkupTable::state_fields(PieceBuilder& out) {
  for (const std::size_t row : labels_.add(out.passage(), rows_))
    out.report_misfit(rows_[row].back().begin);
  rows_.clear();
}

}  // namespace hushpage::sources
