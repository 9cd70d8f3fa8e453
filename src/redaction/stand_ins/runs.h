#pragma once

// A value as the words, numbers and marks that give it its shape.

#include <string>
#include <string_view>
#include <vector>

namespace hushpage::redaction {

enum class RunKind {
  letters,
  unspaced,  ///< Letters of a script that has no spaces between its words.
  digits,
  marks,
};

struct Run {
  RunKind kind;
  std::string_view text;
};

RunKind run_kind_of(int code_point);
std::vector<Run> runs_of(std::string_view text);

/// Its letters and digits, in lower case, without accents and with ASCII's digits.
std::string key_of(std::string_view text);

/// `word`, which is given as a name is written, in the letter case of `model`.
std::string cased_as(std::string_view model, const std::string& word);

/// ASCII's digits in the script of the digit `model`.
std::string digits_as(int model, std::string_view digits);

}  // namespace hushpage::redaction
