#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "sources/compound/texts.h"

namespace hushpage::office {

/// Keeps the formulas of names, charts, validations and conditions in step with a workbook's new
/// names, and has their quoted texts edited.
class Formulas {
 public:
  /// By their old names in lower case. What is missing here is gone.
  std::map<std::string, std::string> sheets, names;
  std::set<std::string> lost_names;

  /// False, with no change, if it refers to what is gone or lies outside the file. Otherwise
  /// `formula` must stay where it is until `finish`.
  bool add(std::string& formula, sources::Texts& texts);
  bool refers_to_lost(const std::string& formula) const;
  /// After the texts have been flushed.
  void finish();

 private:
  struct Piece {
    enum class Kind { plain, text, sheet, name };
    Kind kind;
    std::string text;
  };

  static std::deque<Piece> pieces_of(std::string_view formula);

  std::deque<std::pair<std::string*, std::deque<Piece>>> open_;
};

}  // namespace hushpage::office
