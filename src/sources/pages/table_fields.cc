#include "sources/pages/table_fields.h"

#include <limits>
#include <utility>

#include "sources/pages/form_labels.h"

namespace hushpage::pages {

using layout::Interval;
using Row = std::vector<WordIds>;  // One cell for each column.

struct TableFields::Rows {
  std::vector<Row> rows;
  std::vector<Interval> columns;  // What the words of each take up; inverted if it has none.
  Box box;
  bool is_loose = false;  // The layout did not take it for a table.
};

namespace {

constexpr double kFar = std::numeric_limits<double>::max();

double gap_between(Interval a, Interval b) {
  return std::max(a.from, b.from) - std::min(a.to, b.to);
}

Box box_round(const WordIds& words, const TidyPage& page) {
  Box box{kFar, kFar, -kFar, -kFar};
  for (const std::size_t id : words) box = box.joined(page.evidence.words[id].box);
  return box;
}

Box box_round(const Row& row, const TidyPage& page) {
  Box box = box_round(WordIds(), page);
  for (const WordIds& cell : row) box = box.joined(box_round(cell, page));
  return box;
}

bool has_data(const Row& row, const TidyPage& page) {
  return std::ranges::any_of(
      row, [&](const WordIds& cell) { return cell_of(page.text_of(cell)).is_data(); });
}

std::vector<Row> rows_of(const Table& table) {
  std::vector<Row> rows(table.rows, Row(table.columns));
  for (const Cell& cell : table.cells) rows[cell.row][cell.column] = ids_of(cell.words);
  return rows;
}

// An address may go on in rows of its own: its further lines join its cell.
std::vector<Row> with_addresses_joined(const std::vector<Row>& rows, const TidyPage& page) {
  const auto is_filled = [](const WordIds& cell) { return !cell.empty(); };
  std::vector<Row> joined;
  for (const Row& row : rows) {
    const std::size_t column = std::ranges::find_if(row, is_filled) - row.begin();
    const bool goes_on = !joined.empty() && column > 0 &&
                         std::ranges::count_if(row, is_filled) == 1 &&
                         is_address(cell_of(page.text_of(joined.back()[column - 1])).heading());
    if (goes_on) {
      std::ranges::copy(row[column], std::back_inserter(joined.back()[column]));
    } else {
      joined.push_back(row);
    }
  }
  return joined;
}

// `passage` only lends TableLabels its text, and grows so that no two columns share a number.
std::vector<PageField> label_cells(const std::vector<Row>& rows, const TidyPage& page,
                                   sources::TableLabels& labels, Passage& passage) {
  std::map<std::size_t, const WordIds*> cells;  // By their starts.
  std::vector<std::vector<Range>> places;
  for (const Row& row : rows) {
    places.emplace_back();
    for (const WordIds& cell : row) {
      const std::size_t start = passage.text.size();
      cells[start] = &cell;
      passage.text += without_number(page.text_of(cell));
      places.back().push_back({start, passage.text.size()});
      passage.text += kCellEnd;
    }
  }
  labels.add(passage, places);
  std::vector<PageField> fields;
  for (Passage::Field& field : std::exchange(passage.fields, {}))
    fields.push_back(
        {*cells.at(field.place.begin), std::move(field.label), field.is_label, field.column});
  return fields;
}

// A line of words that is turned against the page.
struct TurnedLine {
  WordIds words;
  Point foot;  // Its lower end, in the page's frame.
  double top = 0, size = 0;
};

std::vector<TurnedLine> turned_lines_of(const TidyPage& page) {
  std::map<double, WordIds> by_angle;
  for (const std::size_t id : page.words) {
    const evidence::PageWord& word = page.evidence.words[id];
    if (!page.evidence.is_level(word)) by_angle[std::round(angle_of(word.outline))].push_back(id);
  }
  std::vector<TurnedLine> lines;
  evidence::Evidence turned{.words = by_angle.empty() ? std::vector<evidence::PageWord>()
                                                      : page.evidence.words};
  for (const auto& [angle, ids] : by_angle) {
    for (const std::size_t id : ids)
      turned.words[id].box = layout::level_box_of(turned.words[id], angle);
    const Affine to_frame = Affine::turn(angle).then(page.evidence.frame.from_page);
    turned.frame.angle = angle;
    for (const layout::Band& band : layout::bands_of(layout::fragments_of(turned, ids))) {
      for (const auto& [words, box, size, finished] : band.fragments) {
        const auto [head, foot] = std::minmax(
            {to_frame(Point{box.left, box.centre().y}), to_frame(Point{box.right, box.centre().y})},
            [](Point a, Point b) { return a.y < b.y; });
        lines.push_back({words, foot, head.y, size});
      }
    }
  }
  return lines;
}

// Headings that are set on their side, or slanted, join the table that they stand on.
void add_turned_headings(std::vector<Row>& rows, const std::vector<Interval>& columns,
                         const Box& box, const std::vector<TurnedLine>& turned,
                         const TidyPage& page, const PageLines& lines) {
  const Box first_row = box_round(rows.front(), page);
  Row header(columns.size());
  double foot = -kFar;
  for (const TurnedLine& line : turned) {
    if (!box.padded(4 * line.size, 4 * line.size).contains(line.foot) || line.top > box.top)
      continue;
    const auto distance = [&](Interval column) {
      const double x = std::clamp(line.foot.x, std::min(column.from, column.to), column.to);
      const Box between{std::min(x, line.foot.x), box.bottom - line.size / 2,
                        std::max(x, line.foot.x), box.bottom - line.size / 2};
      if (column.width() < 0) return kFar;
      return between.width() + (lines.rules_touching(between).empty() ? 0 : box.width());
    };
    WordIds& cell = header[std::ranges::min_element(columns, {}, distance) - columns.begin()];
    cell.insert(cell.end(), line.words.begin(), line.words.end());
    foot = std::max(foot, line.foot.y);
  }
  if (foot == -kFar) return;
  if (first_row.top > foot && first_row.top < kFar) rows.emplace(rows.begin(), columns.size());
  for (std::size_t i = 0; i < header.size(); ++i)
    rows[0][i].insert(rows[0][i].end(), header[i].begin(), header[i].end());
}

// The index of the column that a stretch overlaps most, or lies nearest to.
std::size_t column_at(const std::vector<Interval>& columns, Interval stretch) {
  const auto gap = [&](Interval column) {
    return column.width() < 0 ? kFar : gap_between(column, stretch);
  };
  return std::ranges::min_element(columns, {}, gap) - columns.begin();
}

// Runs of rows with wide gaps in them, outside the layout's tables. The first row sets the columns.
std::vector<std::vector<Row>> loose_tables_of(const PageLines& lines,
                                              const std::vector<bool>& is_in_table) {
  constexpr std::size_t kWordsOfProse = 9;
  std::vector<std::vector<Row>> tables;
  std::vector<Interval> columns;
  double bottom = 0;
  for (std::size_t first = 0; first < lines.all().size(); first += lines.all()[first].row_size) {
    std::vector<const Line*> cells;
    for (const Line& line : std::span(lines.all()).subspan(first, lines.all()[first].row_size)) {
      if (!is_in_table[line.words[0]]) cells.push_back(&line);
    }
    if (lines.is_right_to_left()) std::ranges::reverse(cells);
    const bool is_row = cells.size() > 1 && cells[0]->words.size() < kWordsOfProse &&
                        !is_ascii_lower(cells[0]->text[0]);
    if (!is_row || cells.size() > columns.size() || cells[0]->box.top - bottom > 5 * cells[0]->size)
      columns.clear();
    if (!is_row) continue;
    if (columns.empty()) {
      tables.emplace_back();
      for (const Line* cell : cells) columns.push_back({cell->box.left, cell->box.right});
    }
    Row& row = tables.back().emplace_back(columns.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      WordIds& cell = row[cells.size() == columns.size()
                              ? i
                              : column_at(columns, {cells[i]->box.left, cells[i]->box.right})];
      cell.insert(cell.end(), cells[i]->words.begin(), cells[i]->words.end());
    }
    bottom = cells[0]->box.bottom;
  }
  return tables;
}

}  // namespace

// If `table` goes on from the last one, it gets that one's columns, with the empty ones.
bool TableFields::take_last_columns(Rows& table, const TidyPage& page,
                                    std::size_t words_between) const {
  constexpr std::size_t kMostWordsBetween = 60;  // A footer, a header and a title.
  const Row& first = table.rows.front();
  const auto is_bold = [&](const WordIds& cell) {
    return cell.empty() || page.evidence.words[cell[0]].is_bold;
  };
  const bool has_own_header =
      std::ranges::all_of(first, is_bold) || (ends_with_data_ && !has_data(first, page));
  if (has_own_header || words_between > kMostWordsBetween || table.columns.size() > columns_.size())
    return false;
  std::vector<std::size_t> places;
  for (const Interval column : table.columns) {
    const bool has_all = table.columns.size() == columns_.size();
    places.push_back(has_all ? places.size() : column_at(columns_, column));
    if (column.width() >= 0 && (table.is_loose || !has_all) &&
        gap_between(columns_[places.back()], column) > 0)
      return false;
  }
  if (std::ranges::adjacent_find(places, std::greater_equal()) != places.end()) return false;
  for (Row& row : table.rows) {
    Row spread(columns_.size());
    for (std::size_t i = 0; i < row.size(); ++i) spread[places[i]] = std::move(row[i]);
    row = std::move(spread);
  }
  return true;
}

std::vector<PageField> TableFields::read(const TidyPage& page, const PageLines& lines,
                                         const std::vector<Block>& blocks,
                                         const std::vector<bool>& is_in_table) {
  std::vector<Rows> tables;
  const std::vector<TurnedLine> turned = turned_lines_of(page);
  const auto add = [&](std::vector<Row> rows, bool is_loose) {
    Rows table{std::move(rows), {}, box_round(WordIds(), page), is_loose};
    table.columns.assign(table.rows[0].size(), {kFar, -kFar});
    for (const Row& row : table.rows) {
      table.box = table.box.joined(box_round(row, page));
      for (std::size_t i = 0; i < row.size(); ++i) {
        const Box box = box_round(row[i], page);
        table.columns[i] = {std::min(table.columns[i].from, box.left),
                            std::max(table.columns[i].to, box.right)};
      }
    }
    add_turned_headings(table.rows, table.columns, table.box, turned, page, lines);
    tables.push_back(std::move(table));
  };
  for_each_block(blocks, [&](const Block& block) {
    if (block.table.rows > 0) add(rows_of(block.table), false);
  });
  for (std::vector<Row>& rows : loose_tables_of(lines, is_in_table)) add(std::move(rows), true);
  std::ranges::stable_sort(tables, {}, [](const Rows& table) { return table.box.top; });

  std::vector<double> heights;
  for (const std::size_t id : page.words) heights.push_back(page.evidence.words[id].box.centre().y);
  std::ranges::sort(heights);
  const auto words_above = [&](double y) -> std::size_t {
    return std::ranges::lower_bound(heights, y) - heights.begin();
  };
  std::size_t words_passed = 0;
  Passage passage;
  std::vector<PageField> fields;
  for (Rows& table : tables) {
    const bool goes_on = take_last_columns(
        table, page,
        words_after_ + std::max(words_above(table.box.top), words_passed) - words_passed);
    sources::TableLabels labels = goes_on ? labels_ : sources::TableLabels();
    std::vector<PageField> own =
        label_cells(with_addresses_joined(table.rows, page), page, labels, passage);
    // Lines that stand side by side by chance are no cells.
    if (table.is_loose)
      std::erase_if(own, [](const PageField& field) { return !pii::read_heading(field.label); });
    for (PageField& field : own) field.may_go_on = table.is_loose;
    std::ranges::move(own, std::back_inserter(fields));
    if (table.is_loose && own.empty() && table.columns.size() <= columns_.size())
      continue;  // Such as a footer.
    labels_ = std::move(labels);
    if (!goes_on) columns_ = table.columns;
    ends_with_data_ = has_data(table.rows.back(), page);
    words_after_ = 0;
    words_passed = words_above(table.box.bottom);
  }
  words_after_ += heights.size() - words_passed;
  return fields;
}

std::vector<PageField> fields_of_reading(const TidyPage& page, const Block& block) {
  sources::TableLabels labels;
  Passage passage;
  std::vector<PageField> fields = label_cells(rows_of(block.table), page, labels, passage);
  std::string key;
  for (const Field& field : block.fields) {
    if (field.is_key) key = field.text;
    if (!field.is_key && !field.words.empty()) fields.push_back({ids_of(field.words), key});
  }
  return fields;
}

WordIds ids_of(const std::vector<WordSpan>& spans) {
  WordIds ids;
  ids.reserve(spans.size());
  for (const WordSpan& span : spans) ids.push_back(span.word);
  return ids;
}

}  // namespace hushpage::pages
