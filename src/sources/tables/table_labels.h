#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "document/passage.h"
#include "sources/tables/cell.h"

namespace hushpage::sources {

/// Says what each cell of a table is called, in a file of any format. The labels may stand in a
/// header of one or two rows, below a title; in the first column; or, in a form, each before its
/// value. A further header starts a further table.
class TableLabels {
 public:
  /// Appends a field for each cell that is not empty. A row is its cells' places in the passage,
  /// one for each column, empty ones included. The header holds for the next call too. Give several
  /// rows at once, since those below a row tell whether it is a header.
  ///
  /// Returns the indices of the rows that do not fit their header. A cell of such a row gets one
  /// field for each label that it could have.
  std::vector<std::size_t> add(Passage& passage, std::span<const std::vector<Range>> rows);

  /// Whether the first of `rows` would be a new table's header, and no row of a form.
  bool starts_with_header(const Passage& passage, std::span<const std::vector<Range>> rows) const;

  /// For a source that knows its header for certain.
  void set_header(std::span<const std::string> names);

 private:
  struct Column {
    std::string name;
    pii::Heading heading;
  };
  using Header = std::vector<Column>;
  using Row = std::span<const Cell>;
  using Rows = std::span<const Row>;

  static Header header_of(Row row);
  static int fit_of(const Header& header, Rows rows, std::size_t skipped_cells = 0);

  bool read_header(Row row, Rows below);
  bool is_first_header(Row row, Rows below) const;
  bool is_further_header(Row row, Rows below) const;
  bool extends_header(Row row, Rows below);
  void open(Header header);
  void skip_row_names(Rows rows);
  bool is_misfit(Row row) const;
  void add_misfit(Row row, std::vector<Passage::Field>& fields) const;
  void add_under_header(Row row, std::vector<Passage::Field>& fields) const;
  void add_beside_labels(Row row, Rows below, std::vector<Passage::Field>& fields);
  std::uint32_t column_id(std::size_t index) const;

  Header header_;
  bool has_labels_ = false;  // The rules know one of the header's names.
  bool is_form_ = false;     // A row since the last gap began with a label.
  bool is_sideways_ = false;
  bool follows_gap_ = false;
  std::size_t rows_under_header_ = 0;
  std::size_t table_start_ = 0;  // In the passage.
};

/// Puts a passage's fields in order: by their starts, and the outer before the inner.
void sort_fields(Passage& passage);

}  // namespace hushpage::sources
