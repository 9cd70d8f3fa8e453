#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hushpage::office {

/// How a cell is shown: a format code such as `dd/mm/yyyy` or `000-00-0000`.
class NumberFormat {
 public:
  struct Token {
    enum class Kind { literal, digits, date, general, text, other };
    Kind kind;
    std::string text;  ///< Of a literal, without its quotes.
  };

  explicit NumberFormat(std::string_view code = "");
  /// One of those that a file names by number alone. Dates that follow the reader's settings are
  /// shown as 2024-03-14.
  static NumberFormat built_in(int id);

  /// `has_1904_dates` is the workbook's setting.
  std::string show(double number, bool has_1904_dates) const;
  std::string show(const std::string& text) const;
  /// Whether what it shows has nothing of the value, as with `;;;` or `"withheld"`.
  bool hides(double number) const;
  bool hides_text() const;

  /// For editing its literals; `code` then gives it as a file has it.
  std::vector<std::vector<Token>>& sections() { return sections_; }
  std::string code() const;

 private:
  const std::vector<Token>& section_for(double number) const;
  const std::vector<Token>* text_section() const;

  std::vector<std::vector<Token>> sections_;
};

}  // namespace hushpage::office
