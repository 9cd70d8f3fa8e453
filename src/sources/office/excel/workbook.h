#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sources/compound/colour.h"
#include "sources/compound/format.h"
#include "sources/office/excel/number_format.h"
#include "sources/office/package.h"

namespace hushpage::office {

/// Both count from 0.
struct CellPlace {
  /// Of a name such as "B7". What is missing or out of range is kNone.
  static CellPlace of(std::string_view name);
  std::string name() const;
  auto operator<=>(const CellPlace&) const = default;

  static constexpr std::size_t kNone = SIZE_MAX;
  std::size_t row = kNone, column = kNone;
};

/// The first and the last cell of a range such as "A1:C9".
std::pair<CellPlace, CellPlace> corners_of_range(std::string_view range);

struct SheetCell {
  std::size_t column = 0;
  Element xml;
  bool is_text = false;
  /// As a reader sees it, were it not in a hidden row or column.
  std::string shown;
  /// Of a text with several fonts: its `r` elements.
  std::vector<Element> runs;
  bool is_hidden_by_format = false;  ///< By its number format, or by the colour of its ground.
  bool is_in_hidden_column = false;
};

struct SheetRow {
  std::size_t number = 0;  ///< From 0.
  Element xml;             ///< Without its cells.
  bool is_hidden = false;
  std::vector<SheetCell> cells;  ///< In the order of their columns.
};

/// A workbook's cells, as they are shown.
class Workbook {
 public:
  explicit Workbook(const Package& package);

  const Element& xml() const { return xml_; }
  const Relations& relations() const { return relations_; }

  /// Gives each row to `use` as it is parsed, and returns the sheet without its rows.
  Element read_sheet(const std::string& part, const std::function<void(SheetRow)>& use);

 private:
  struct Text {
    std::string plain;
    std::vector<Element> runs;
  };

  struct Look {
    NumberFormat format;
    sources::Colour ink, fill;
    bool has_fill = false;
  };

  static Text text_of(Element item);
  void read_formats(const Element& styles);
  const Look& look_of(const SheetCell& cell) const;
  void show(SheetCell& cell);
  void hide_if_illegible(SheetCell& cell, sources::Colour ground) const;

  const Package& package_;
  Element xml_;
  Relations relations_;
  bool has_1904_dates_;
  std::deque<Text> strings_;
  std::vector<Look> looks_;  // By a cell's style.
  bool has_conditional_fills_ = false;
  std::uint64_t shown_bytes_ = 0;
};

bool is_hidden_sheet(const Element& sheet);
bool is_hidden_column(const Element& columns);

/// A cell's text as a file has it, with `_x000D_` for what XML cannot hold.
std::string escape_cell_text(std::string_view text);
std::string unescape_cell_text(std::string text);

}  // namespace hushpage::office
