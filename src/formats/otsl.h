#pragma once

// OTSL, the table language within DocTags: one tag per slot, and <nl> after each row.

#include <string>
#include <string_view>
#include <vector>

#include "document/table.h"

namespace hushpage::doctags {

class OtslBuilder {
 public:
  /// A slot's tag or "nl", with the text that followed it.
  void add(std::string_view tag, std::string text);
  /// Rows may be ragged, and a merge may have nothing to join: no text is lost either way.
  Table finish();

 private:
  struct Slot {
    bool joins_left = false, joins_up = false;
    CellRole role = CellRole::data;
    std::string text;
  };
  bool claim_row(std::size_t row, const Cell& cell);

  std::vector<std::vector<Slot>> rows_{1};
};

std::string write_otsl(const Table& table);

}  // namespace hushpage::doctags
