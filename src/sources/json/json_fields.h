#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/tables/key_path.h"
#include "sources/tables/table_labels.h"
#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// Is told JSON's structure as it is read, and states the fields: each value under its keys, under
/// the name of its pair, or under its column's name in a list of rows.
class JsonFields {
 public:
  struct Level {
    bool is_object = false;
    std::string key;        ///< Of the member that is being read.
    std::size_t index = 0;  ///< Of the item that is being read.
  };

  /// `root_key` names the whole.
  explicit JsonFields(PieceBuilder& out, std::string_view root_key = "");

  const std::vector<Level>& levels() const { return levels_; }

  void open(bool is_object);
  void close();
  /// `scope` is the key's index in Piece::scopes. Without one, the key is not in the passage.
  void add_key(std::string_view key, std::optional<std::size_t> scope);
  void add_value(Range place);
  /// A value that is not in the passage, such as null.
  void skip_value();

  /// Rows have been read, and a list of their columns may still follow.
  bool awaits_names() const { return !rows_.empty() && !has_names_; }
  /// Call it before the passage is finished.
  void end_piece();

 private:
  struct State {
    std::uint64_t object = 0;
    std::string own_key;       // Under which this object or list stands.
    bool is_in_list = false;   // It or something around it is an item of a list.
    bool lists_names = false;  // The columns' names are within it.
    // Of a pair such as {"name": "Passport", "value": "K4471920"}.
    std::string name;
    bool is_name_known = false, has_value = false;
    std::optional<std::size_t> name_field;
    Range value_fields;
    // Of a list within a list.
    bool is_row = false;
    std::vector<Range> cells;
  };

  std::string_view next_key() const;
  void end_value();
  void note_name(std::string_view text);
  void state_pair(const State& state);
  void add_row(std::vector<Range> cells);
  void state_rows();

  PieceBuilder& out_;
  std::string root_key_;
  std::vector<Level> levels_;
  std::vector<State> states_;
  KeyPath path_;

  std::vector<std::string> names_;
  std::size_t names_depth_ = 0;
  TableLabels table_;
  std::vector<std::vector<Range>> rows_;
  std::uint64_t rows_list_ = 0;
  std::size_t rows_depth_ = 0;
  bool has_names_ = false, is_table_new_ = true;
};

}  // namespace hushpage::sources
