#include "sources/compound/texts.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pii/placeholder.h"
#include "sources/decoders/nested_text.h"
#include "sources/tables/cell.h"
#include "sources/tables/line_tables.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

// As much as a piece of CSV, so that a detector sees a record with its neighbours.
constexpr std::size_t kRecordBytes = 4096;
constexpr std::size_t kProseBytes = std::size_t{32} << 10;
constexpr char kRowEndBytes[] = {kRowEnd, '\n', '\0'};

// An e-mail address needs its dots, and a number its dashes.
void part_words(std::span<char> name) {
  const std::string_view text(name.data(), name.size());
  const bool has_address = text.find('@') != std::string_view::npos;
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && (is_ascii_letter(text[at]) || (text[at] & 0x80) != 0);
  };
  for (std::size_t at = 0; at < name.size() && !has_address; ++at) {
    if (const std::size_t end = text[at] == '[' ? pii::placeholder_at(text, at).end : 0; end != 0) {
      at = end - 1;
      continue;
    }
    // A sheet's name has its placeholders without brackets.
    if (at > 0 && is_ascii_upper(text[at - 1]) && text[at] == '_' && at + 1 < text.size() &&
        is_ascii_digit(text[at + 1]))
      continue;
    const bool may_part = text[at] == '-' || text[at] == '.' || text[at] == '+';
    if (text[at] == '_' || (may_part && (is_letter(at - 1) || is_letter(at + 1)))) name[at] = ' ';
  }
}

}  // namespace

// Decoding changes lengths, and puts some text later than the file has it.
Texts::Locations Texts::in_passage(const Locations& in_raw, const Piece& piece) {
  if (piece.raw_places.empty()) return in_raw;
  Locations found;
  Range current;
  for (std::size_t at = 0; at < piece.passage.text.size(); ++at) {
    const std::size_t raw = piece.raw_places[at];
    if (raw >= current.begin && raw < current.end) continue;
    const auto next =
        std::ranges::upper_bound(in_raw, raw, {}, [](const auto& one) { return one.first; });
    current = {(next - 1)->first, next == in_raw.end() ? SIZE_MAX : next->first};
    found.emplace_back(at, (next - 1)->second);
  }
  return found;
}

Range Texts::append(Runs runs, Batch& batch) const {
  const std::size_t start = batch.raw.size();
  if (batch.locations.empty() || batch.locations.back().second != location_)
    batch.locations.emplace_back(start, location_);
  for (Run& run : runs) {
    const std::size_t at = batch.raw.size();
    batch.raw += run.text;
    if (run.change && !run.text.empty()) batch.slots.push_back({at, std::move(run)});
  }
  batch.raw += '\n';
  return {start, batch.raw.size() - 1};
}

Range Texts::add_field(Range raw, std::string_view ending, Batch& batch) {
  return sources::add_value({raw.in(batch.raw), raw.begin}, Quoting::cell, ending, batch.raw,
                            batch.builder);
}

void Texts::add_line(Runs line) {
  const std::string_view text = trim(append(std::move(line), lines_).in(lines_.raw));
  // After a sentence, no value is parted from its label.
  if (lines_.raw.size() > (text.ends_with('.') ? kProseBytes : 4 * kProseBytes)) flush_lines();
}

void Texts::add_alone(Range raw, std::string label, Batch& batch) {
  if (!has_letter_or_digit(raw.in(batch.raw))) return;
  const Range place = add_field(raw, kBoundary, batch);
  batch.builder.passage().fields.push_back({place, std::move(label)});
  if (batch.raw.size() > kRecordBytes) edit(batch);
}

void Texts::add_value(Runs value, std::string label) {
  add_alone(append(std::move(value), values_), std::move(label), values_);
}

void Texts::add_name(Run name) {
  const Range raw = append({std::move(name)}, values_);
  part_words(std::span(values_.raw).subspan(raw.begin, raw.size()));
  add_alone(raw, "", values_);
}

void Texts::add_setting(Run setting) {
  add_alone(append({std::move(setting)}, settings_), "", settings_);
}

bool Texts::add_row(std::vector<Runs> cells,
                    const std::map<std::size_t, std::size_t>& true_columns) {
  flush_lines();
  std::vector<Range>& row = rows_.emplace_back();
  row.reserve(cells.size());
  for (Runs& cell : cells) {
    const std::string_view ending = &cell == &cells.back() ? kRowEndBytes : kInnerBoundary;
    const auto column = true_columns.find(row.size());
    if (column != true_columns.end()) location_.column = column->second + 1;
    row.push_back(add_field(append(std::move(cell), cells_), ending, cells_));
    location_.column = 0;
  }
  // The rows below a row tell whether it is a header, so a passage rather ends after a row of data.
  constexpr std::size_t kFewestRows = 5;
  const auto is_data = [&](Range cell) {
    return Cell(cells_.builder.passage().text, cell).is_data();
  };
  const std::size_t size = cells_.raw.size() + rows_.size();
  const bool is_full = size > kRecordBytes && rows_.size() >= kFewestRows &&
                       (size > 4 * kRecordBytes || std::ranges::any_of(row, is_data));
  if (is_full) flush_rows();
  return is_full;
}

void Texts::end_table() {
  flush_rows();
  labels_ = {};
}

void Texts::flush_cells() {
  flush_rows();
  edit(settings_);
}

void Texts::flush() {
  flush_lines();
  end_table();
  edit(values_);
  edit(settings_);
}

void Texts::flush_lines() {
  if (lines_.raw.empty()) return;
  PieceBuilder& out = lines_.builder;
  const Range text = add_quoted({lines_.raw}, kNoEscapes, Quoting::none, out);
  LineTables().add(text, lines_.raw, out);
  out.add_postponed(lines_.raw.size());
  edit(lines_);
}

void Texts::flush_rows() {
  if (rows_.empty()) return;
  Passage& passage = cells_.builder.passage();
  passage.is_table = true;
  labels_.add(passage, rows_);
  rows_.clear();
  edit(cells_);
}

void Texts::edit(Batch& batch) {
  if (batch.raw.empty()) return;
  Piece piece;
  batch.builder.finish(std::exchange(batch.raw, {}), 1, piece);
  std::vector<Slot> slots = std::exchange(batch.slots, {});
  piece.passage.locations = in_passage(std::exchange(batch.locations, {}), piece);
  if (!has_letter_or_digit(piece.raw)) return;
  std::vector<Rewriter::Change> changes =
      Rewriter().changes_of(piece, editor_.edits_for(piece.passage, batch.kind));

  auto next = changes.begin();
  for (Slot& slot : slots) {
    const std::string& old = slot.run.text;
    const Range place{slot.start, slot.start + old.size()};
    while (next != changes.end() && next->raw.end <= place.begin) ++next;
    std::string text;
    std::size_t at = 0;
    for (auto change = next; change != changes.end() && change->raw.begin < place.end; ++change) {
      const std::size_t begin = std::max(change->raw.begin, place.begin + at) - place.begin;
      text.append(old, at, begin - at).append(std::exchange(change->text, {}));
      at = std::max(at, std::clamp(change->raw.end, place.begin, place.end) - place.begin);
    }
    if (at > 0) slot.run.change(text.append(old, at));
  }
}

}  // namespace hushpage::sources
