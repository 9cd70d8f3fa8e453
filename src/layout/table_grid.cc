// Columns and rows together: which cells span, and whether the result is a table at all.

#include <map>

#include "layout/composition.h"
#include "layout/table_columns.h"
#include "layout/table_rows.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

class GridBuilder {
 public:
  GridBuilder(const Evidence& page, const Fragments& fragments, const Borders& borders)
      : page_(page),
        borders_(borders),
        box_(box_of(fragments)),
        em_(size_of(page, words_of(fragments))),
        divides_(divides_of(page, bands_of(fragments), borders)),
        columns_(divides_.size() + 1) {
    if (columns_ > 1) find_rows(fragments);
  }

  std::optional<Block> table() && {
    std::size_t filled = 0;
    std::size_t full_rows = 0;
    for (const Row& row : rows_) {
      filled += row.slots.size();
      full_rows += row.slots.size() > 1 ? 1 : 0;
    }
    const bool is_grid = !borders_.down.empty() && ruled_rows_ > 1;
    if (rows_.size() < 2 || full_rows < (is_grid ? 1 : 2) || filled < 3 ||
        5 * filled < rows_.size() * columns_ || (!is_grid && (is_list() || are_text_columns())))
      return std::nullopt;
    check_table_size(rows_.size(), columns_);
    const bool is_guess = has_guessed_cells();
    Block block = table_of(page_, cells(), rows_.size(), columns_);
    if (is_guess) block.doubt = Doubt::table_layout;
    return block;
  }

 private:
  void find_rows(const Fragments& fragments) {
    std::vector<double> ys;
    ys.reserve(borders_.across.size());
    for (const Box& border : borders_.across) ys.push_back(border.centre().y);
    std::ranges::sort(ys);
    // A cell that spans rows may stand on the line of a border that passes it by.
    std::map<std::size_t, Fragments> ruled;
    for (const Fragment& fragment : fragments)
      ruled[std::ranges::lower_bound(ys, fragment.box.centre().y) - ys.begin()].push_back(fragment);
    ruled_rows_ = ruled.size();
    std::vector<std::vector<Row>> groups;
    for (const auto& [index, some] : ruled) {
      std::vector<Row>& lines = groups.emplace_back();
      for (const Band& band : bands_of(some))
        lines.push_back({slots_of(page_, band, divides_, borders_), band.box});
    }
    // A form's rules lie under its fields, and say nothing of rows.
    const auto wide = std::ranges::count_if(
        borders_.across, [&](const Box& border) { return border.width() > 0.8 * box_.width(); });
    const bool are_borders = 3 * wide >= std::ssize(borders_.across);
    if (!are_borders && !has_long_upright()) return;
    const bool rules_each_row = are_borders && are_rows_ruled(groups);
    for (std::vector<Row>& lines : groups) {
      const bool is_header = are_borders && rows_.empty() && groups.size() > 1 && lines.size() <= 5;
      // Below the last rule may come one more row, or the totals.
      const bool is_closed = (!ys.empty() && ys.back() > lines.back().box.centre().y) ||
                             std::ranges::none_of(lines, [&](const Row& line) {
                               return is_figure(compose(page_, line.slots.back().fragments).text);
                             });
      const Ruling ruling = is_header                     ? Ruling::header
                            : rules_each_row && is_closed ? Ruling::each_row
                                                          : Ruling::none;
      const std::size_t count = lines.size();
      std::vector<Row> rows = rows_of(page_, std::move(lines), columns_, ruling);
      if (ruling == Ruling::none) joined_lines_ += count - rows.size();
      for (Row& row : rows) {
        starts_at_border_.push_back(&row == rows.data());
        rows_.push_back(std::move(row));
      }
    }
  }

  bool has_long_upright() const {
    return std::ranges::any_of(
        borders_.down, [&](const Box& border) { return border.height() > box_.height() / 2; });
  }

  // Otherwise the borders only set off the header, a total, or groups of rows.
  bool are_rows_ruled(const std::vector<std::vector<Row>>& groups) const {
    if (groups.size() < 2) return false;
    std::size_t rows = 0;
    std::size_t full_rows = 0;
    for (const std::vector<Row>& lines : std::span(groups).subspan(1)) {
      for (const Row& row : rows_of(page_, lines, columns_, Ruling::none)) {
        ++rows;
        full_rows += row.slots[0].cell.column == 0 && 4 * row.slots.size() > 3 * columns_ ? 1 : 0;
      }
    }
    const std::size_t ruled = groups.size() - 1;
    return ruled == 1 ? has_long_upright() && full_rows <= 2 && rows > 0
                      : full_rows < 2 * ruled + (ruled > 3 ? 1 : 0);
  }

  // Markers or footnotes' numbers, each before its text.
  bool is_list() const {
    return columns_ == 2 && std::ranges::all_of(rows_, [&](const Row& row) {
             const std::string first = compose(page_, row.slots[0].fragments).text;
             return row.slots[0].cell.column > 0 || is_list_marker(first) ||
                    (count_code_points(first) <= 3 && !has_letter(first) && row.slots.size() > 1 &&
                     has_letter(compose(page_, row.slots[1].fragments).text));
           });
  }

  // Paragraphs side by side, with or without titles.
  bool are_text_columns() const {
    const auto is_paragraph = [](const Slot& slot) {
      return slot.fragments.size() >= 2 && words_of(slot.fragments).size() >= 7;
    };
    const auto is_of_paragraphs = [&](const Row& row) {
      return row.slots.size() == columns_ && std::ranges::all_of(row.slots, is_paragraph);
    };
    const auto is_titles = [&](const Row& row) {
      return std::ranges::none_of(row.slots, is_paragraph);
    };
    const auto first = std::ranges::find_if(rows_, is_of_paragraphs);
    return ruled_rows_ < 3 && first != rows_.end() && first - rows_.begin() <= 2 &&
           (rows_.end() - first <= 2 || std::none_of(first, rows_.end(), is_titles));
  }

  // Lines were joined without a border to go by, or a row's words run across its columns.
  bool has_guessed_cells() const {
    std::size_t spanning = 0;
    for (const Row& row : std::span(rows_).subspan(std::min<std::size_t>(2, rows_.size())))
      spanning += row.slots.size() > 1 &&
                          std::ranges::any_of(
                              row.slots, [](const Slot& slot) { return slot.cell.column_span > 1; })
                      ? 1
                      : 0;
    return (borders_.down.empty() && spanning > 0) ||
           (ruled_rows_ < 2 && 2 * joined_lines_ > rows_.size() && columns_ > 2);
  }

  double middle_of(std::size_t column) const {
    return ((column == 0 ? box_.left : divides_[column - 1].gap.to) +
            (column + 1 == columns_ ? box_.right : divides_[column].gap.from)) /
           2;
  }

  bool has_border(const std::vector<Box>& borders, const Box& place) const {
    return std::ranges::any_of(borders,
                               [&](const Box& border) { return border.shared_area(place) > 0; });
  }

  bool is_open_on_left(std::size_t row, std::size_t column) const {
    const Divide& divide = divides_[column - 1];
    const auto is_parted = [&](const Row& one) {
      const double y = one.box.centre().y;
      return has_border(borders_.down, Box{divide.gap.from, y, divide.gap.to, y}.padded(em_, 0.1));
    };
    // An unshaded row of a striped table has no borders at all.
    const double y = rows_[row].box.centre().y;
    const bool is_drawn_row =
        has_border(borders_.down, {box_.left, y - 0.1, box_.right, y + 0.1}) ||
        (rows_[row].slots.size() == 1 &&
         !is_figure(compose(page_, rows_[row].slots[0].fragments).text));
    return divide.is_drawn() && is_drawn_row && !is_parted(rows_[row]) &&
           3 * std::ranges::count_if(rows_, is_parted) > std::ssize(rows_);
  }

  bool is_open_above(std::size_t row, std::size_t column) const {
    const double x = middle_of(column);
    // Without uprights, a short rule is one over a total, unless it is the header's.
    return starts_at_border_[row] && (row == 1 || has_long_upright()) &&
           !has_border(borders_.across, {x - 0.1, rows_[row - 1].box.centre().y, x + 0.1,
                                         rows_[row].box.centre().y});
  }

  // With a slot for every column.
  std::vector<Slot> whole_row(std::size_t row) const {
    std::vector<Slot> slots;
    auto next = rows_[row].slots.begin();
    for (std::size_t column = 0; column < columns_;) {
      const bool is_filled = next != rows_[row].slots.end() && next->cell.column == column;
      Slot slot = is_filled ? *next++ : Slot{{.column = column}};
      slot.cell.row = row;
      const bool is_corner = row == 0 && column == 1 && rows_[0].slots.size() > 1;
      const bool joins = column > 0 &&
                         (!is_filled || (slots.back().fragments.empty() && !is_corner)) &&
                         is_open_on_left(row, column);
      column += slot.cell.column_span;
      if (!joins) {
        slots.push_back(std::move(slot));
        continue;
      }
      slots.back().cell.column_span += slot.cell.column_span;
      if (is_filled) slots.back().fragments = std::move(slot.fragments);
    }
    return slots;
  }

  bool goes_on_into(const Slot& above, const Slot& slot) const {
    const Cell& cell = slot.cell;
    if (above.cell.column != cell.column || above.cell.column_span != cell.column_span)
      return false;
    const bool is_one_text =
        above.fragments.empty() || slot.fragments.empty() ||
        box_of(slot.fragments).top - box_of(above.fragments).bottom < 0.6 * em_;
    const bool is_beside_span = cell.row == 1 && !starts_at_border_[1] && ruled_rows_ > 1 &&
                                std::ranges::any_of(rows_[0].slots, [](const Slot& one) {
                                  return one.cell.column_span > 1;
                                });
    return is_one_text && (is_beside_span || is_open_above(cell.row, cell.column));
  }

  std::vector<Slot> cells() const {
    std::vector<Slot> all;
    std::vector<std::size_t> owners(columns_);  // Of the row above.
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (Slot& slot : whole_row(row)) {
        const std::size_t column = slot.cell.column;
        if (row > 0 && goes_on_into(all[owners[column]], slot)) {
          ++all[owners[column]].cell.row_span;
          std::ranges::move(slot.fragments, std::back_inserter(all[owners[column]].fragments));
          continue;
        }
        std::fill_n(&owners[column], slot.cell.column_span, all.size());
        all.push_back(std::move(slot));
      }
    }
    return all;
  }

  const Evidence& page_;
  const Borders& borders_;
  Box box_;
  double em_;
  std::vector<Divide> divides_;
  std::size_t columns_;
  std::vector<Row> rows_;
  std::vector<bool> starts_at_border_;
  std::size_t ruled_rows_ = 0, joined_lines_ = 0;
};

}  // namespace

std::optional<Block> table_in(const Evidence& page, const Fragments& fragments,
                              const Borders& borders) {
  if (fragments.size() < 3 || are_contents(page, bands_of(fragments))) return std::nullopt;
  return GridBuilder(page, fragments, borders).table();
}

}  // namespace hushpage::layout
