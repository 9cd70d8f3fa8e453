#pragma once

#include "sources/pages/page_field.h"
#include "sources/pages/page_lines.h"
#include "sources/tables/table_labels.h"

namespace hushpage::pages {

/// Labels the cells of one file's tables. It must get the pages in order, since a table that goes
/// on keeps its header.
class TableFields {
 public:
  /// Of the tables among `blocks`, and of rows that only their wide gaps align. `is_in_table` says
  /// of each word whether it is in one of the former.
  std::vector<PageField> read(const TidyPage& page, const PageLines& lines,
                              const std::vector<Block>& blocks,
                              const std::vector<bool>& is_in_table);

 private:
  struct Rows;
  bool take_last_columns(Rows& table, const TidyPage& page, std::size_t words_between) const;

  // Of the last table.
  sources::TableLabels labels_;
  std::vector<layout::Interval> columns_;
  bool ends_with_data_ = false;
  std::size_t words_after_ = 0;  // On the pages that have been read.
};

/// Of the tables and forms that a model has read.
std::vector<PageField> fields_of_reading(const TidyPage& page, const Block& block);

WordIds ids_of(const std::vector<WordSpan>& spans);

}  // namespace hushpage::pages
