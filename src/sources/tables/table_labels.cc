#include "sources/tables/table_labels.h"

#include <algorithm>

#include "text/unicode.h"

namespace hushpage::sources {
namespace {

using Row = std::span<const Cell>;
using Rows = std::span<const Row>;

constexpr std::size_t kRowsAhead = 4;

bool is_label(const Cell& cell) { return static_cast<bool>(cell.heading()); }

// "Patient" or "Manager" is as often a value as a label.
bool is_plain_label(const Cell& cell) {
  return is_label(cell) && cell.heading().reach != pii::Reach::role;
}

bool has_data(Row row) {
  return std::ranges::any_of(row,
                             [](const Cell& cell) { return cell.is_data() && !is_label(cell); });
}

std::size_t count_filled(Row row) {
  return row.size() - std::ranges::count_if(row, &Cell::is_blank);
}

std::size_t next_filled(Row row, std::size_t from) {
  while (from < row.size() && row[from].is_blank()) ++from;
  return from;
}

// Where a row's own label would be: after empty cells and the row's number.
std::size_t lead_of(Row row) {
  const std::size_t first = next_filled(row, 0);
  const std::size_t second = next_filled(row, first + 1);
  return second < row.size() && row[first].text().size() <= 3 && row[first].is_data() ? second
                                                                                      : first;
}

std::string label_of(const Cell& cell) {
  return std::string(cell.text().size() <= kLongestLabel ? cell.text() : "");
}

// A label is followed by a value that only it can explain: "Name:  Edda", "Passport  K4471920".
bool has_labelled_value(Row row) {
  for (std::size_t i = 0; i + 1 < row.size(); ++i) {
    const Cell& next = row[i + 1];
    if (!is_label(row[i]) || next.is_blank() || is_label(next)) continue;
    if (row[i].text().ends_with(':') && !next.text().ends_with(':')) return true;
    if (next.is_data() && next.fit(row[i].heading()) >= 0) return true;
  }
  return false;
}

// A label has a number of its kind below it, at once or after a header's second line.
bool heads_data(Row row, Rows below) {
  const Rows next = below.first(std::min<std::size_t>(below.size(), 2));
  return std::ranges::any_of(next, [&](Row values) {
    for (std::size_t i = 0; i < std::min(row.size(), values.size()); ++i) {
      if (values[i].is_data() && is_plain_label(row[i]) && values[i].fit(row[i].heading()) > 0 &&
          (i == 0 || !is_plain_label(values[i - 1])))
        return true;
    }
    return false;
  });
}

// Whether the cells after a row's first value are further values, as when each column is a person,
// or else further labels and remarks, as in a form.
bool runs_sideways(Row row, Rows below) {
  int votes = 0;
  std::size_t labelled_rows = 0;
  const auto vote = [&](Row one) {
    const std::size_t lead = lead_of(one);
    if (lead + 2 >= one.size() || !is_label(one[lead])) return;
    labelled_rows += is_plain_label(one[lead]) ? 1 : 0;
    const std::size_t next = next_filled(one, lead + 2);
    if (next == one.size()) return;
    const Cell& second = one[next];
    if ((is_label(second) && !second.may_be_name()) || second.text().ends_with(':')) {
      --votes;
    } else if (one[lead + 1].is_data() || second.has_digit()) {
      votes += second.fit(one[lead].heading());
    }
  };
  vote(row);
  std::ranges::for_each(below, vote);
  return votes > 0 || (votes == 0 && labelled_rows > 1);
}

// "Name, Nuria Velt" over "Room, 4" may be a form after all, so that name counts too.
void add_header(Row row, Rows below, std::vector<Passage::Field>& fields) {
  const bool may_be_form = row.size() == 2 && lower_case(row[0].text()) == "name" &&
                           !is_label(row[1]) && looks_like_full_name(row[1].text()) &&
                           std::ranges::none_of(below, [](Row next) {
                             return looks_like_full_name(next[0].text()) || next[0].is_data();
                           });
  for (const Cell& cell : row) {
    if (cell.place().size() > 0)
      fields.push_back({.place = cell.place(), .is_label = is_label(cell)});
  }
  if (may_be_form) fields.back().label = label_of(row[0]);
}

struct Grid {
  Grid(std::string_view passage, std::span<const std::vector<Range>> rows) {
    for (const std::vector<Range>& row : rows) {
      for (const Range place : row) cells.emplace_back(passage, place);
    }
    for (std::size_t i = 0, start = 0; i < rows.size(); start += rows[i++].size()) {
      all.push_back(Row(cells).subspan(start, rows[i].size()));
      if (count_filled(all.back()) > 0) filled.push_back(all.back());
    }
  }

  std::vector<Cell> cells;
  std::vector<Row> all, filled;
};

}  // namespace

TableLabels::Header TableLabels::header_of(Row row) {
  Header header;
  header.reserve(row.size());
  for (const Cell& cell : row) header.push_back({label_of(cell), cell.heading()});
  return header;
}

int TableLabels::fit_of(const Header& header, Rows rows, std::size_t skipped_cells) {
  int fit = 0;
  for (const Row row : rows) {
    for (std::size_t i = 0; i < header.size() && i + skipped_cells < row.size(); ++i)
      fit += row[i + skipped_cells].fit(header[i].heading);
  }
  return fit;
}

void TableLabels::open(Header header) {
  header_ = std::move(header);
  has_labels_ = std::ranges::any_of(
      header_, [](const Column& column) { return static_cast<bool>(column.heading); });
  is_form_ = is_sideways_ = false;
  rows_under_header_ = 0;
}

void TableLabels::set_header(std::span<const std::string> names) {
  Header header;
  for (const std::string& name : names) {
    const Cell cell(name, {0, name.size()});
    header.push_back({label_of(cell), cell.heading()});
  }
  open(std::move(header));
  rows_under_header_ = 1;  // So that no row is taken for its second line.
}

bool TableLabels::is_first_header(Row row, Rows below) const {
  const auto labels = std::ranges::count_if(row, is_label);
  if (labels == 0 || has_labelled_value(row)) return false;
  const bool fits = fit_of(header_of(row), below) > 0;
  if (has_data(row) && !fits) return false;
  const std::size_t lead = lead_of(row);
  if (count_filled(row) == 1) return !is_form_;
  if (heads_data(row, below)) return true;
  if (!is_label(row[lead])) return fits || !is_form_;
  // In a form, every second cell is a value, and labels run down the first column.
  const auto is_form_row = [&](Row next) {
    return lead + 1 < next.size() && is_plain_label(next[lead]) && !next[lead].may_be_name() &&
           has_labelled_value(next.subspan(lead, 2));
  };
  if (std::ranges::any_of(below, is_form_row)) return false;
  for (std::size_t i = lead + 1; i < row.size(); i += 2) {
    if (is_label(row[i])) return fits || !is_form_;
  }
  if (below.empty()) return labels > 1 && !is_form_;
  const bool goes_on = !follows_gap_ && (is_form_ || header_.size() == row.size());
  if (goes_on && !has_labels_ && lead < below[0].size() &&
      looks_like_full_name(row[lead + 1].text()) && !looks_like_full_name(below[0][lead].text()))
    return false;
  return (fits || !is_form_) && std::ranges::none_of(below, [&](Row next) {
           return lead < next.size() && is_label(next[lead]) && !next[lead].may_be_name() &&
                  (labels == 1 || is_plain_label(next[lead]));
         });
}

// A value can be a label's word, as "email" is under "Contact by". The rows below decide.
bool TableLabels::is_further_header(Row row, Rows below) const {
  if (std::ranges::any_of(row, &Cell::is_data) || count_filled(row) < 2) return false;
  const bool stands_apart = follows_gap_ || row.size() != header_.size();
  const bool is_repeated = std::ranges::equal(
      row, header_,
      [](const Cell& cell, const Column& column) { return cell.text() == column.name; });
  if (is_repeated) return true;
  const bool precedes_data = !below.empty() && std::ranges::any_of(below[0], &Cell::is_data);
  // In a form, rows of captions and rows of values take turns.
  const bool misfits = fit_of(header_, {&row, 1}) < 0;
  if (!stands_apart && !precedes_data && !misfits) return false;
  bool relabels_all = true;
  for (std::size_t i = 0; i < std::min(row.size(), header_.size()); ++i) {
    if (!header_[i].heading || is_label(row[i])) continue;
    relabels_all = false;
    const bool is_name =
        header_[i].heading.type == pii::TypeId::person && looks_like_full_name(row[i].text());
    if (is_name && !stands_apart) return false;
  }
  if (!is_first_header(row, below)) return false;
  if (relabels_all && std::ranges::count_if(row, is_plain_label) > 1) return true;
  if (below.empty()) return follows_gap_ && row.size() != header_.size();
  const int fit = fit_of(header_of(row), below);
  const int old_fit = fit_of(header_, below);
  if (row.size() != header_.size() && row.size() == below[0].size() && follows_gap_)
    return fit >= 0;
  return fit > old_fit || (fit == old_fit && fit >= 0 && (follows_gap_ || misfits) &&
                           std::ranges::any_of(row, is_plain_label));
}

// "Date of" over "birth", or "Passport" over "Number" and "Country".
bool TableLabels::extends_header(Row row, Rows below) {
  const auto names =
      std::ranges::count_if(header_, [](const Column& column) { return !column.name.empty(); });
  const bool is_title = names == 1 && !header_.front().name.empty();
  if (names == 0 || is_title || rows_under_header_ > 0 || follows_gap_ || is_form_ || has_data(row))
    return false;
  Header joined = header_;
  joined.resize(std::max(joined.size(), row.size()));
  std::string group;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!joined[i].name.empty()) group = joined[i].name;
    if (row[i].is_blank()) continue;
    const std::string both = group + " " + label_of(row[i]);
    const pii::Heading heading = pii::read_heading(both);
    if (heading && heading.reach != pii::Reach::role) {
      joined[i] = {both, heading};
    } else if (row[i].fit(joined[i].heading) > 0 && !is_label(row[i])) {
      return false;  // It is the first value.
    } else if (is_plain_label(row[i]) || !joined[i].heading) {
      joined[i] = {label_of(row[i]), is_plain_label(row[i]) ? row[i].heading() : pii::Heading()};
    }
  }
  const bool is_form_row = is_label(row[lead_of(row)]) && !is_first_header(row, below);
  if (is_form_row || fit_of(joined, below) <= std::max(0, fit_of(header_, below))) return false;
  open(std::move(joined));
  return true;
}

bool TableLabels::read_header(Row row, Rows below) {
  if (extends_header(row, below)) return true;
  const bool is_under_title =
      rows_under_header_ == 0 && count_filled(row) > 1 &&
      std::ranges::count_if(header_, [](const Column& one) { return !one.name.empty(); }) == 1;
  if (has_labels_ && !is_under_title) {
    if (follows_gap_ && is_plain_label(row[lead_of(row)]) && has_labelled_value(row)) open({});
    if (!has_labels_ || !is_further_header(row, below)) return false;
  } else if (!is_first_header(row, below)) {
    // Names that the rules do not know may still be the first line of a header.
    const bool is_first_row = header_.empty() || follows_gap_ || row.size() > header_.size();
    if (has_labels_ || !is_first_row || is_form_ || has_data(row) ||
        std::ranges::any_of(row, is_label))
      return false;
  }
  open(header_of(row));
  return true;
}

// R's write.table gives each row a name, and the header no cell for it.
void TableLabels::skip_row_names(Rows rows) {
  const bool are_all_named = std::ranges::all_of(rows, [&](Row row) {
    return row.size() == header_.size() + 1 && row[0].has_digit() &&
           row[0].text().find(' ') == std::string_view::npos &&
           std::ranges::none_of(row, [](const Cell& cell) {  // As after a comma within a value.
             return cell.place().size() > cell.text().size();
           });
  });
  if (!are_all_named) return;
  const int gain = fit_of(header_, rows, 1) - fit_of(header_, rows);
  if (gain > 0 || (gain == 0 && rows[0][0].text() == "1" && !rows[0].back().is_blank()))
    header_.insert(header_.begin(), Column());
}

bool TableLabels::is_misfit(Row row) const {
  if (row.size() >= header_.size()) return count_filled(row.subspan(header_.size())) > 0;
  // A short row may just omit its last cells, unless a value belongs further right.
  const std::size_t missing = std::min(header_.size() - row.size(), kRowsAhead);
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!row[i].is_data() || row[i].fit(header_[i].heading) >= 0) continue;
    for (std::size_t shift = 1; shift <= missing; ++shift) {
      if (row[i].fit(header_[i + shift].heading) > 0) return true;
    }
  }
  return false;
}

void TableLabels::add_misfit(Row row, std::vector<Passage::Field>& fields) const {
  constexpr std::size_t kFurthestShift = 32;
  const std::size_t extra = row.size() - std::min(row.size(), header_.size());
  const std::size_t missing = header_.size() - std::min(row.size(), header_.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i].place().size() == 0) continue;
    const std::size_t last = std::min(i + std::min(missing, kFurthestShift), header_.size() - 1);
    const std::size_t first =
        std::max(i - std::min(i, extra), last - std::min(last, kFurthestShift));
    const std::size_t before = fields.size();
    for (std::size_t column = first; column <= last; ++column) {
      if (header_[column].heading && row[i].fit(header_[column].heading) >= 0)
        fields.push_back({row[i].place(), header_[column].name});
    }
    if (fields.size() == before)
      fields.push_back({row[i].place(), i < header_.size() ? header_[i].name : ""});
  }
}

// Each cell takes a byte at least, so no two tables of a passage share a number.
std::uint32_t TableLabels::column_id(std::size_t index) const {
  return static_cast<std::uint32_t>(table_start_ + index + 1);
}

void TableLabels::add_under_header(Row row, std::vector<Passage::Field>& fields) const {
  const Cell* label = nullptr;  // In a column that has none above it: "Passport" under "Document".
  for (std::size_t i = 0; i < std::min(row.size(), header_.size()); ++i) {
    const Cell& cell = row[i];
    if (cell.place().size() == 0) continue;
    const Column& column = header_[i];
    const bool is_open = !column.heading || column.heading.reach == pii::Reach::role;
    const bool is_paired = column.name == "value" || column.name == "Value";
    if (i > 0 && is_open && (is_paired || !header_[i - 1].heading) &&
        (is_paired || cell.is_data() || column.heading) && is_plain_label(row[i - 1])) {
      label = &row[i - 1];
      fields.back() = {.place = label->place(), .is_label = true};
    }
    const int fit = label != nullptr && is_open ? cell.fit(label->heading()) : -1;
    const bool is_labelled = fit > 0 || (fit == 0 && (is_paired || column.heading));
    if (is_labelled) fields.push_back({cell.place(), label_of(*label)});
    if (!is_labelled) fields.push_back({cell.place(), column.name, false, column_id(i)});
    // Only the first column's label holds for a whole row.
    if (label != row.data()) label = nullptr;
  }
}

void TableLabels::add_beside_labels(Row row, Rows below, std::vector<Passage::Field>& fields) {
  const std::size_t lead = lead_of(row);
  if (is_label(row[lead])) {
    is_form_ = true;
    is_sideways_ = is_sideways_ || runs_sideways(row, below);
  }
  const Cell* label = nullptr;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const Cell& cell = row[i];
    if (cell.place().size() == 0) continue;
    // "Mary Street" reads as a label, but after "Name" it is a name.
    const bool is_value =
        label != nullptr && is_label(*label) && !cell.text().ends_with(':') &&
        (!is_plain_label(cell) || next_filled(row, i + 1) == row.size() || is_sideways_);
    if (cell.is_blank()) {
      fields.push_back({cell.place()});
    } else if (!is_value && (is_label(cell) || (is_form_ && i == lead && !cell.is_data()))) {
      label = &cell;
      fields.push_back({.place = cell.place(), .is_label = is_plain_label(cell)});
    } else if (label != nullptr) {
      const auto id = static_cast<std::uint32_t>(is_sideways_ ? label->place().begin + 1 : 0);
      fields.push_back({cell.place(), label_of(*label), false, id});
      if (!is_sideways_) label = nullptr;
    } else {
      fields.push_back({cell.place(), i < header_.size() && !is_form_ ? header_[i].name : "", false,
                        column_id(i)});
    }
  }
}

bool TableLabels::starts_with_header(const Passage& passage,
                                     std::span<const std::vector<Range>> rows) const {
  const Grid grid(passage.text, rows.first(std::min(rows.size(), kRowsAhead + 1)));
  return count_filled(grid.all[0]) > 0 &&
         is_first_header(grid.filled[0], Rows(grid.filled).subspan(1));
}

std::vector<std::size_t> TableLabels::add(Passage& passage,
                                          std::span<const std::vector<Range>> rows) {
  const Grid grid(passage.text, rows);
  if (!grid.cells.empty()) table_start_ = grid.cells.front().place().begin;
  std::vector<std::size_t> misfits;
  Rows rest = grid.filled;
  for (std::size_t i = 0; i < grid.all.size(); ++i) {
    const Row row = grid.all[i];
    if (rest.empty() || rest.front().data() != row.data() || row.empty()) {
      // A rule such as "|---|" is no gap.
      if (std::ranges::all_of(row, [](const Cell& cell) { return cell.text().empty(); }))
        follows_gap_ = true;
      continue;
    }
    const Rows near = rest.first(std::min(rest.size(), kRowsAhead + 1));
    const Rows below = near.subspan(1);
    rest = rest.subspan(1);
    is_form_ = is_form_ && !follows_gap_;
    if (follows_gap_ && count_filled(row) == 1 && rows_under_header_ > 0 && !below.empty() &&
        is_further_header(below[0], below.subspan(1)))
      open({});  // The next table's title.
    if (read_header(row, below)) {
      table_start_ = row.front().place().begin;
      add_header(row, below, passage.fields);
    } else if (!has_labels_) {
      add_beside_labels(row, below, passage.fields);
      ++rows_under_header_;
    } else {
      if (rows_under_header_++ == 0) skip_row_names(near);
      if (is_misfit(row)) {
        misfits.push_back(i);
        add_misfit(row, passage.fields);
      } else {
        add_under_header(row, passage.fields);
      }
    }
    follows_gap_ = false;
  }
  return misfits;
}

void sort_fields(Passage& passage) {
  const auto comes_before = [](const Passage::Field& a, const Passage::Field& b) {
    return a.place.begin != b.place.begin ? a.place.begin < b.place.begin
                                          : a.place.end > b.place.end;
  };
  if (!std::ranges::is_sorted(passage.fields, comes_before))
    std::ranges::stable_sort(passage.fields, comes_before);
}

}  // namespace hushpage::sources
