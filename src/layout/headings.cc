#include "layout/headings.h"

#include <re2/re2.h>

#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

bool is_in_capitals(const std::string& text) {
  static const RE2 capitals(R"(\P{Ll}*\p{Lu}{4}\P{Ll}*)");
  return RE2::FullMatch(text, capitals);
}

}  // namespace

bool is_heading(const Candidate& candidate, const TypeStyle& body) {
  const std::string text(candidate.text);
  const TypeStyle& style = candidate.style;
  const double ratio = style.size / body.size;
  // The sizes that OCR gives are rough.
  const bool is_large = ratio > (candidate.is_scanned ? 1.3 : 1.14);
  if (!has_letter(text) || count_code_points(text) < 2 || candidate.lines > (ratio > 1.5 ? 4 : 3) ||
      candidate.words > 24 || text.ends_with(',') || text.ends_with(';') || candidate.runs_on ||
      starts_note(text) || text.find("://") != std::string::npos ||
      text.find("....") != std::string::npos || (is_in_lower_case(text) && ratio < 1.5))
    return false;
  static const RE2 two_sentences(R"((?:\pL+ ){3}\pL{3,}\. \p{Lu}|^[*†])");
  if (!is_large && RE2::PartialMatch(text, two_sentences)) return false;
  const int depth = numbering_depth(text);
  const bool is_sentence = text.ends_with('.') || text.ends_with('!');
  if (is_large) return !is_sentence || (candidate.words <= 12 && ratio > 1.25);
  if (ratio <
          (is_in_capitals(text) || (style.is_bold && candidate.words <= 5 && !ends_sentence(text))
               ? 0.78
               : 0.9) ||
      candidate.words > 18)
    return false;
  if (style.is_bold && !body.is_bold)
    return !is_sentence || (depth > 0 && candidate.words <= 10 && candidate.leads_text);
  if (ends_sentence(text) || !candidate.is_set_off || !candidate.leads_text ||
      candidate.lines > 2 || candidate.words > 12)
    return false;
  const bool has_own_face =
      (style.face.font != body.face.font && !style.face.is_italic && !style.face.is_fixed_pitch &&
       !style.face.is_mathematical && ratio > 0.97) ||
      (ratio > 1.06 && !candidate.is_scanned);
  return has_own_face || depth > 1 || (depth > 0 && style.face.is_italic) ||
         (is_in_capitals(text) && candidate.lines == 1);
}

}  // namespace hushpage::layout
