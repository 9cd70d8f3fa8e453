#include "sources/json/json_fields.h"

#include <algorithm>
#include <utility>

namespace hushpage::sources {
namespace {

constexpr std::size_t kMostColumns = 4096;

// Under these, a list is one row, as in {"cells": [...]}.
bool holds_cells(std::string_view key) { return is_one_of(key, " c f cells row values data "); }

// Apart from the numbers that TableLabels gives.
std::uint32_t column_of(const std::string& label) {
  return static_cast<std::uint32_t>(std::hash<std::string>()(label)) | (1U << 31);
}

}  // namespace

JsonFields::JsonFields(PieceBuilder& out, std::string_view root_key)
    : out_(out), root_key_(root_key) {}

// What the coming value stands under.
std::string_view JsonFields::next_key() const {
  if (levels_.empty()) return root_key_;
  const Level& level = levels_.back();
  const State& state = states_.back();
  if (level.is_object)
    return state.is_name_known && is_value_key(level.key) ? state.name : level.key;
  const bool is_cell =
      level.index < names_.size() && !state.lists_names && holds_cells(state.own_key);
  return is_cell ? std::string_view(names_[level.index]) : "";
}

void JsonFields::open(bool is_object) {
  const bool is_item = !levels_.empty() && !levels_.back().is_object;
  State state{out_.new_object(), std::string(levels_.empty() ? root_key_ : levels_.back().key)};
  state.is_in_list = is_item || (!states_.empty() && states_.back().is_in_list);
  state.is_row = !is_object && (is_item || levels_.empty());
  if (!is_object && !is_item && lists_fields(state.own_key)) {
    if (has_names_) state_rows();
    state.lists_names = true;
    names_.clear();
    names_depth_ = levels_.size();
  } else {
    state.lists_names = is_item && is_object && states_.back().lists_names;
  }
  // A list in a list is a row, and an object in "data" a record; neither is a cell.
  const bool is_cell = is_item && is_object && is_one_of(states_.back().own_key, " c f cells ");
  path_.enter(is_item && !is_cell ? "" : next_key());
  levels_.push_back({is_object});
  states_.push_back(std::move(state));
}

void JsonFields::close() {
  State state = std::move(states_.back());
  const bool was_object = levels_.back().is_object;
  states_.pop_back();
  levels_.pop_back();
  path_.leave();
  if (was_object) state_pair(state);
  if (was_object && state.lists_names && names_.size() < kMostColumns) names_.push_back(state.name);
  if (state.is_row) add_row(std::move(state.cells));
  // A table's names stand beside its rows, or one level further in, as under "schema".
  if (was_object && levels_.size() + 2 <= rows_depth_) state_rows();
  if (was_object && (levels_.empty() || levels_.size() + 2 <= names_depth_)) {
    state_rows();
    names_.clear();
  }
  skip_value();
}

void JsonFields::add_key(std::string_view key, std::optional<std::size_t> scope) {
  levels_.back().key = key;
  State& state = states_.back();
  std::vector<Passage::Field>& fields = out_.passage().fields;
  if (scope) {
    Scope& own = out_.piece().scopes[*scope];
    own.object = state.object;
    own.object_depth = static_cast<std::uint32_t>(levels_.size());
    fields.push_back({.place = own.text, .is_label = true});
  }
  if (!is_value_key(key)) return;
  state.has_value = true;
  state.value_fields = {fields.size(), fields.size()};
}

void JsonFields::end_value() {
  if (levels_.empty()) return;
  ++levels_.back().index;
  if (State& state = states_.back(); state.has_value && is_value_key(levels_.back().key))
    state.value_fields.end = out_.passage().fields.size();
}

void JsonFields::skip_value() {
  if (!states_.empty() && states_.back().is_row) {
    std::vector<Range>& cells = states_.back().cells;
    if (cells.size() < kMostColumns) cells.push_back({out_.size(), out_.size()});
  }
  end_value();
}

// A member's text may name the value beside it.
void JsonFields::note_name(std::string_view text) {
  State& state = states_.back();
  const std::string& key = levels_.back().key;
  if (state.is_name_known || text.size() > kLongestLabel) return;
  const bool is_name = is_name_key(key);
  if (!is_name &&
      !is_one_of(key, " type kind system id title question attribute property caption "))
    return;
  state.is_name_known = is_known_name(text);
  if (is_name || state.is_name_known || state.name.empty()) state.name = text;
  if (is_name) state.name_field = out_.passage().fields.size();
}

void JsonFields::add_value(Range place) {
  Passage& passage = out_.passage();
  const std::string_view text = place.in(passage.text);
  Passage::Field field{place, path_.label_for(next_key(), text)};
  if (!states_.empty()) {
    State& state = states_.back();
    if (levels_.back().is_object) {
      note_name(text);
      if (state.is_in_list) field.column = column_of(field.label);
    } else if (state.lists_names && names_.size() < kMostColumns) {
      names_.emplace_back(text.substr(0, kLongestLabel + 1));
      field.is_label = is_known_name(text);
    } else if (state.is_row && state.cells.size() < kMostColumns) {
      state.cells.push_back(place);
    }
  }
  passage.fields.push_back(std::move(field));
  end_value();
}

void JsonFields::state_pair(const State& state) {
  std::vector<Passage::Field>& fields = out_.passage().fields;
  if (state.name_field && (state.has_value || state.lists_names)) {
    Passage::Field& name = fields[*state.name_field];
    const std::string_view text = name.place.in(out_.passage().text);
    // {"name": "Nuria Velt", "value": 12} is about a person after all.
    if (is_known_name(text) || !looks_like_full_name(text)) {
      const bool may_be_name = !text.empty() && !is_ascii_lower(text[0]) && !is_known_name(text) &&
                               text.find('_') == std::string_view::npos;
      name = {.place = name.place, .is_label = !may_be_name};
    }
  }
  if (!state.is_name_known) return;
  for (std::size_t i = state.value_fields.begin; i < state.value_fields.end; ++i) {
    const std::string_view last =
        std::string_view(fields[i].label).substr(fields[i].label.rfind(' ') + 1);
    if (!fields[i].is_label && (is_value_key(last) || state.value_fields.size() == 1))
      fields[i].label = state.name;
  }
}

void JsonFields::add_row(std::vector<Range> cells) {
  // In JSON Lines, the rows are in no list.
  const std::uint64_t list = states_.empty() ? 0 : states_.back().object;
  if (std::ranges::all_of(cells, [](Range cell) { return cell.size() == 0; })) {
    if (list == rows_list_ && !rows_.empty()) rows_.emplace_back();
    return;
  }
  if (list != rows_list_) {
    state_rows();
    table_ = {};
    is_table_new_ = true;
  }
  rows_list_ = list;
  rows_depth_ = levels_.size() + 1;
  has_names_ = !names_.empty();
  rows_.push_back(std::move(cells));
}

void JsonFields::state_rows() {
  if (rows_.empty()) return;
  const std::size_t width = rows_.front().size();
  if (std::exchange(is_table_new_, false) && !names_.empty() && width <= names_.size() + 1)
    table_.set_header(names_);
  for (const std::size_t row : table_.add(out_.passage(), rows_))
    out_.report_misfit(rows_[row].front().begin);
  rows_.clear();
}

void JsonFields::end_piece() {
  state_rows();
  for (State& state : states_) {
    state.name_field.reset();
    state.value_fields = {};
    state.cells.assign(state.cells.size(), {});
  }
}

}  // namespace hushpage::sources
