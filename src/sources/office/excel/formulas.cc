#include "sources/office/excel/formulas.h"

#include <algorithm>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

#include "text/unicode.h"

namespace hushpage::office {
namespace {

bool is_in_word(char byte) {
  return is_ascii_letter(byte) || is_ascii_digit(byte) || byte == '_' || byte == '.' ||
         byte == '\\' || byte == '$' || (byte & 0x80) != 0;
}

// Takes a quoted text from the start of `formula`. A doubled quote stands for one.
std::string take_quoted(std::string_view& formula) {
  const char quote = formula[0];
  std::string text;
  std::size_t at = 1;
  while (at < formula.size()) {
    const char byte = formula[at++];
    if (byte == quote && !formula.substr(at).starts_with(quote)) break;
    at += byte == quote ? 1 : 0;
    text += byte;
  }
  formula.remove_prefix(std::min(at, formula.size()));
  return text;
}

}  // namespace

std::deque<Formulas::Piece> Formulas::pieces_of(std::string_view formula) {
  using enum Piece::Kind;
  std::deque<Piece> pieces;
  while (!formula.empty()) {
    if (formula[0] == '"' || formula[0] == '\'') {
      pieces.push_back({formula[0] == '"' ? text : sheet});
      pieces.back().text = take_quoted(formula);
      continue;
    }
    const auto size =
        static_cast<std::size_t>(std::ranges::find_if_not(formula, is_in_word) - formula.begin());
    const std::string word(formula.substr(0, std::max<std::size_t>(size, 1)));
    formula.remove_prefix(word.size());
    pieces.push_back({size == 0 || formula.starts_with('(') ? plain
                      : formula.starts_with('!')            ? sheet
                                                            : name,
                      word});
  }
  return pieces;
}

// Square brackets name another file, or a table's column.
bool Formulas::refers_to_lost(const std::string& formula) const {
  return std::ranges::any_of(pieces_of(formula), [&](const Piece& piece) {
    return (piece.kind == Piece::Kind::plain && piece.text == "[") ||
           (piece.kind == Piece::Kind::sheet && !sheets.contains(lower_case(piece.text))) ||
           (piece.kind == Piece::Kind::name && lost_names.contains(lower_case(piece.text)));
  });
}

bool Formulas::add(std::string& formula, sources::Texts& texts) {
  constexpr std::size_t kFewestDigits = 5;
  if (refers_to_lost(formula)) return false;
  std::deque<Piece>& pieces = open_.emplace_back(&formula, pieces_of(formula)).second;
  for (Piece& piece : pieces) {
    if (piece.kind == Piece::Kind::text) texts.add_value({sources::Run::at(piece.text)});
    if (piece.kind != Piece::Kind::name || piece.text.size() < kFewestDigits ||
        !is_ascii_digit(piece.text[0]))
      continue;
    texts.add_value({{piece.text, [&piece](std::string edited) {
                        piece = {Piece::Kind::text, std::move(edited)};
                      }}});
  }
  return true;
}

void Formulas::finish() {
  for (const auto& [formula, pieces] : std::exchange(open_, {})) {
    formula->clear();
    for (const auto& [kind, text] : pieces) {
      const auto name = kind == Piece::Kind::name ? names.find(lower_case(text)) : names.end();
      if (kind == Piece::Kind::text) {
        *formula += '"' + replace_all(text, "\"", "\"\"") + '"';
      } else if (kind == Piece::Kind::sheet) {
        *formula += '\'' + replace_all(sheets.at(lower_case(text)), "'", "''") + '\'';
      } else {
        *formula += name == names.end() ? text : name->second;
      }
    }
  }
}

}  // namespace hushpage::office
