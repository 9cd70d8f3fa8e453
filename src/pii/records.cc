#include "pii/records.h"

#include <algorithm>
#include <map>
#include <set>

#include "pii/sensitive_words.h"

namespace hushpage::pii {
namespace {

// Where only spaces part the columns, a cell with digits is no field.
void add_aligned_numbers(const Tokens& tokens, Record& row) {
  constexpr std::size_t kReach = 100;
  const auto parts_lines = [&](std::size_t i) {
    return tokens[i].starts_line() || tokens[i].is_boundary() || tokens[i - 1].is_boundary();
  };
  const Stretch known{row.cells.front().words.first, row.cells.back().words.end};
  Stretch line = known;
  while (line.first + kReach > known.first && !parts_lines(line.first)) --line.first;
  while (line.end < known.end + kReach && !parts_lines(line.end)) ++line.end;
  std::vector<Record::Cell> cells;
  auto next = row.cells.begin();
  for (Stretch piece{line.first, line.first}; piece.first < line.end; piece.first = piece.end) {
    for (++piece.end; piece.end < line.end && tokens[piece.end].gap != Gap::wide;) ++piece.end;
    while (next != row.cells.end() && next->words.first < piece.end) cells.push_back(*next++);
    if ((cells.empty() || cells.back().words.end <= piece.first) && tokens.count_digits(piece) > 0)
      cells.push_back({piece});
  }
  cells.insert(cells.end(), next, row.cells.end());
  row.cells = std::move(cells);
}

// A list of JSON records ends each value as a row, and a table in prose has only its lines.
void add_rows(const Passage& passage, const Tokens& tokens, std::vector<Record>& rows) {
  const bool has_cell_ends = passage.text.find(kCellEnd) != std::string::npos;
  Range last;
  std::set<std::uint32_t> columns;
  for (std::size_t i = 0; i < passage.fields.size(); ++i) {
    const Passage::Field& field = passage.fields[i];
    if (field.column == 0 || field.is_label || field.place.begin < last.end) continue;
    const std::string_view gap = Range{last.end, field.place.begin}.in(passage.text);
    const bool ends_row = gap.find(kRowEnd) != std::string_view::npos
                              ? has_cell_ends
                              : gap.find('\n') != std::string_view::npos;
    if (rows.empty() || ends_row || columns.contains(field.column)) {
      rows.emplace_back();
      columns.clear();
    }
    columns.insert(field.column);
    rows.back().cells.push_back({tokens.field(i), field.label, field.column});
    last = field.place;
  }
  if (passage.is_table) return;
  for (Record& row : rows) add_aligned_numbers(tokens, row);
}

struct Line {
  Record::Kind kind = Record::Kind::column;
  std::vector<Stretch> cells;  // Empty ones too.
  std::size_t end = 0;

  std::size_t first_filled() const {
    return std::ranges::find_if_not(cells, &Stretch::empty) - cells.begin();
  }
};

Line line_at(const Tokens& tokens, std::size_t first, bool is_table) {
  Line line{.cells = {{first, first}}, .end = first};
  bool cells_may_wrap = is_table;
  for (std::size_t& i = line.end; tokens[i].kind != Kind::row_end; ++i) {
    if (i > first && tokens[i].starts_line() && !cells_may_wrap) break;
    if (tokens[i].kind == Kind::cell_end) {
      cells_may_wrap = cells_may_wrap || tokens[i].mark == kCellEnd;
      line.cells.push_back({i + 1, i + 1});
    } else {
      line.cells.back().end = i + 1;
    }
  }
  for (std::size_t i = first + 1; i < line.end && line.cells.size() == 1; ++i) {
    if (tokens[i].gap == Gap::wide || (tokens[i - 1].mark == ':' && tokens[i].gap != Gap::none))
      line = {Record::Kind::lines, {{first, i}, {i, line.end}}, line.end};
  }
  if (tokens[line.end].kind == Kind::row_end) ++line.end;
  return line;
}

// Gathers the lines that start with a label. A label that comes again starts the next records.
class UprightRecords {
 public:
  UprightRecords(const Passage& passage, const Tokens& tokens, const IsName& is_name,
                 std::vector<Record>& records)
      : passage_(passage), tokens_(tokens), is_name_(is_name), records_(records) {
    for (std::size_t i = 0; i < passage.fields.size(); ++i) {
      if (passage.fields[i].column != 0) in_columns_[tokens.field(i).first] = &passage.fields[i];
    }
  }

  void read() {
    std::vector<Line> block;
    for (std::size_t first = 0; first < tokens_.size();) {
      Line line = line_at(tokens_, first, passage_.is_table);
      const bool is_filled = line.cells.size() > 1 && line.first_filled() < line.cells.size();
      const bool follows_gap =
          tokens_[first].gap == Gap::paragraph && tokens_[first - 1].kind != Kind::row_end;
      if (!is_filled || follows_gap || (!block.empty() && block.back().kind != line.kind)) {
        add_block(block);
        block.clear();
      }
      first = line.end;
      if (is_filled) block.push_back(std::move(line));
    }
    add_block(block);
  }

 private:
  std::string_view text_of(Stretch words) const {
    return words.empty() ? "" : tokens_.original(words).in(passage_.text);
  }

  bool may_be_label(Stretch words) const {
    constexpr std::size_t kMostTokens = 10;
    return words.end <= words.first + kMostTokens && !is_name_(words);
  }

  // A form may have a second label and value on each line.
  bool has_two_pairs(std::span<const Line> block, std::size_t lead) const {
    return std::ranges::all_of(block, [&](const Line& line) {
      if (line.cells.size() <= lead + 2) return true;
      const Stretch third = tokens_.trimmed(line.cells[lead + 2]);
      const auto rest = std::span(line.cells).subspan(std::min(lead + 4, line.cells.size()));
      return may_be_label(third) && tokens_.count_digits(third) == 0 &&
             std::ranges::all_of(rest, &Stretch::empty);
    });
  }

  void add_block(std::span<const Line> block) {
    if (block.empty()) return;
    const std::size_t lead = std::ranges::min(block, {}, &Line::first_filled).first_filled();
    const bool is_paired = has_two_pairs(block, lead);
    std::map<std::size_t, std::size_t> open;  // By their columns, the indices of records.
    std::set<std::string_view> labels;
    for (const Line& line : block) {
      Stretch words = tokens_.trimmed(line.cells[lead]);
      const bool is_label = may_be_label(words);
      if (!is_label || (!words.empty() && labels.contains(text_of(words)))) {
        open.clear();
        labels.clear();
      }
      labels.insert(text_of(words));
      const auto names = std::ranges::count_if(
          line.cells, [&](Stretch cell) { return is_name_(tokens_.trimmed(cell)); });
      for (std::size_t i = lead + 1; i < line.cells.size() && is_label; ++i) {
        if (is_paired && i == lead + 2) words = tokens_.trimmed(line.cells[i]);
        if (line.cells[i].empty() || (is_paired && i == lead + 2)) continue;
        const auto [record, is_new] = open.try_emplace(is_paired ? 0 : i, records_.size());
        if (is_new) records_.push_back({line.kind});
        records_[record->second].cells.push_back({line.cells[i], text_of(words),
                                                  column_of(line.cells[i], text_of(words)), words,
                                                  names > 1 && !is_paired});
      }
    }
  }

  std::uint32_t column_of(Stretch cell, std::string_view label) const {
    const auto found = in_columns_.find(cell.first);
    if (found == in_columns_.end()) return 0;
    const Passage::Field& field = *found->second;
    return field.label.empty() || (!label.empty() && field.label.starts_with(label)) ? 0
                                                                                     : field.column;
  }

  const Passage& passage_;
  const Tokens& tokens_;
  const IsName& is_name_;
  std::vector<Record>& records_;
  std::map<std::size_t, const Passage::Field*> in_columns_;  // By their first tokens.
};

// Under a plain "Name", half a name is the part that its neighbour lacks.
void add_split_names(const Record& record, const Tokens& tokens, const IsName& is_name,
                     SensitiveWords::Labels& labels, std::vector<SplitName>& names) {
  using Part = SensitiveWords::NamePart;
  std::map<Part, std::vector<Stretch>> parts;
  bool is_of_another = false;
  const auto finish = [&] {
    if (parts.size() == 2) {
      const Part first = parts.contains(Part::given) ? Part::given : Part::none;
      SplitName& split = names.emplace_back(SplitName{{.is_full = true}, parts[first]});
      parts.erase(first);
      std::ranges::copy(parts.begin()->second, std::back_inserter(split.parts));
      for (const Stretch part : split.parts)
        std::ranges::move(read_name(tokens, part).words, std::back_inserter(split.name.words));
    }
    parts.clear();
  };
  for (const Record::Cell& cell : record.cells) {
    const Stretch words = tokens.trimmed(cell.words);
    if (!is_name(words)) continue;
    const SensitiveWords::Label& label = labels[cell.label];
    if (parts.size() == 2 || label.is_of_another != is_of_another) finish();
    is_of_another = label.is_of_another;
    if (label.part != Part::none) {
      parts[label.part].push_back(words);
    } else if (read_name(tokens, words).is_full) {
      finish();
    } else {
      parts[Part::none] = {words};
    }
  }
  finish();
}

}  // namespace

std::vector<Record> records_of(const Passage& passage, const Tokens& tokens,
                               const IsName& is_name) {
  std::vector<Record> records;
  add_rows(passage, tokens, records);
  UprightRecords(passage, tokens, is_name, records).read();
  return records;
}

std::vector<SplitName> split_names_of(const Passage& passage, const Tokens& tokens,
                                      std::span<const Claim> claims) {
  const IsName is_name = [&](Stretch words) {
    if (words.empty()) return false;
    const Range place = tokens.place(words);
    const auto claim = std::ranges::lower_bound(claims, place.end, {},
                                                [](const Claim& one) { return one.place.end; });
    return claim != claims.end() && claim->type == TypeId::person &&
           claim->place.begin <= place.begin;
  };
  SensitiveWords::Labels labels;
  std::vector<SplitName> names;
  for (const Record& record : records_of(passage, tokens, is_name))
    add_split_names(record, tokens, is_name, labels, names);
  return names;
}

}  // namespace hushpage::pii
