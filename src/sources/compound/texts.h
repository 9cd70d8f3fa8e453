#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sources/compound/format.h"
#include "sources/tables/table_labels.h"
#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// A stretch of text that a file stores in one place.
struct Run {
  /// One that stands in `text` itself, which must stay where it is until it has been edited.
  static Run at(std::string& text) {
    return {text, [&text](std::string edited) { text = std::move(edited); }};
  }

  std::string text;
  /// Takes its new text, if it changes. Without it, it stays, as a line break or a label does.
  std::function<void(std::string)> change;
};

/// They are searched as one text. A value that lies in several is replaced in the first.
using Runs = std::vector<Run>;

/// Collects a file's texts into passages, and changes them as its editor says. A text is changed
/// at some time between its `add` and the next `flush`.
class Texts {
 public:
  explicit Texts(Editor& editor) : editor_(editor) {}

  /// Says where the texts stand that are added from now on.
  void locate(Passage::Location location) { location_ = std::move(location); }

  /// A paragraph of running text.
  void add_line(Runs line);
  /// A text that stands alone, such as a picture's description.
  void add_value(Runs value, std::string label = "");
  /// Such as a file's, in which underscores and dots part the words.
  void add_name(Run name);
  /// What is no text for a reader, such as the name of a font: see Part::Kind::setting.
  void add_setting(Run setting);
  /// With a cell for each column. `true_columns` has, by its index, the column of each cell that
  /// stands elsewhere in the file. True if all rows so far have been changed.
  bool add_row(std::vector<Runs> cells,
               const std::map<std::size_t, std::size_t>& true_columns = {});
  void end_table();

  /// Changes the rows so far. Their table goes on.
  void flush_cells();
  void flush();

 private:
  using Locations = std::vector<std::pair<std::size_t, Passage::Location>>;
  struct Slot {
    std::size_t start;  // In the batch's raw text.
    Run run;
  };
  struct Batch {
    Part::Kind kind = Part::Kind::text;
    std::string raw;
    std::vector<Slot> slots;
    Locations locations;  // By their starts in the raw text.
    PieceBuilder builder;
  };

  static Locations in_passage(const Locations& in_raw, const Piece& piece);
  Range append(Runs runs, Batch& batch) const;
  static Range add_field(Range raw, std::string_view ending, Batch& batch);
  void add_alone(Range raw, std::string label, Batch& batch);
  void flush_lines();
  void flush_rows();
  void edit(Batch& batch);

  Editor& editor_;
  Passage::Location location_;
  Batch lines_, values_, cells_, settings_{Part::Kind::setting};
  std::vector<std::vector<Range>> rows_;
  TableLabels labels_;
};

}  // namespace hushpage::sources
