#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "sources/compound/texts.h"
#include "sources/office/excel/workbook.h"

namespace hushpage::office {

/// Writes a sheet's rows anew, each cell as it is shown and under its heading. What is hidden is
/// emptied, a formula becomes its value, and each text stands in its cell.
class NewRows {
 public:
  /// `headings` has a place for each header cell of the sheet's tables, and gets its final text.
  NewRows(sources::Editor& editor, std::map<CellPlace, std::string>& headings, ScratchFile& xml,
          std::string area)
      : editor_(editor), texts_(editor), headings_(headings), xml_(xml), area_(std::move(area)) {}

  void add(SheetRow row);
  void finish(const std::string& sheet_name);

 private:
  void clear_hidden(SheetRow& row);
  sources::Runs runs_of(SheetCell& cell);
  void name_headings(SheetRow& row);
  void write_held();

  sources::Editor& editor_;
  sources::Texts texts_;
  std::map<CellPlace, std::string>& headings_;
  ScratchFile& xml_;
  std::string area_;           // See Passage::Location.
  std::deque<SheetRow> held_;  // Until they have been edited.
  std::size_t next_row_ = 0;
  std::map<std::size_t, std::size_t> slots_;  // By each column that has had a value.
  std::set<std::size_t> hidden_columns_;      // Those with a value.
  std::size_t lost_formulas_ = 0;
};

}  // namespace hushpage::office
