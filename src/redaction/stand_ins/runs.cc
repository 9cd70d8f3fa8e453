#include "redaction/stand_ins/runs.h"

#include <unicode/uchar.h>

#include "pii/tokens.h"
#include "text/unicode.h"

namespace hushpage::redaction {

RunKind run_kind_of(int code_point) {
  if (u_isdigit(code_point) != 0) return RunKind::digits;
  if ((U_GET_GC_MASK(code_point) & (U_GC_L_MASK | U_GC_M_MASK)) == 0) return RunKind::marks;
  const auto breaks = u_getIntPropertyValue(code_point, UCHAR_LINE_BREAK);
  const bool is_unspaced = breaks == U_LB_IDEOGRAPHIC || breaks == U_LB_COMPLEX_CONTEXT ||
                           breaks == U_LB_CONDITIONAL_JAPANESE_STARTER || breaks == U_LB_H2 ||
                           breaks == U_LB_H3;
  return is_unspaced ? RunKind::unspaced : RunKind::letters;
}

std::vector<Run> runs_of(std::string_view text) {
  std::vector<Run> runs;
  for (std::size_t at = 0, start = 0; at < text.size();) {
    const auto [value, end] = code_point_at(text, at);
    const RunKind kind = run_kind_of(value);
    if (runs.empty() || runs.back().kind != kind) {
      runs.push_back({kind});
      start = at;
    }
    at = end;
    runs.back().text = Range{start, end}.in(text);
  }
  return runs;
}

std::string key_of(std::string_view text) {
  const pii::FoldedText folded(text);
  std::string key;
  for (const Run& run : runs_of(folded.lower())) {
    if (run.kind != RunKind::marks) key += run.text;
  }
  return key;
}

std::string cased_as(std::string_view model, const std::string& word) {
  if (lower_case(model) == model) return lower_case(word);
  return upper_case(model) == model ? upper_case(word) : word;
}

std::string digits_as(int model, std::string_view digits) {
  std::string text;
  for (const char digit : digits)
    append_code_point(text, model - u_charDigitValue(model) + (digit - '0'));
  return text;
}

}  // namespace hushpage::redaction
