#include "layout/wording.h"

#include <re2/re2.h>

#include "text/unicode.h"

namespace hushpage::layout {
namespace {

bool is(std::string_view text, const RE2& pattern) {
  return RE2::FullMatch(re2::StringPiece(text.data(), text.size()), pattern);
}

bool has(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), pattern);
}

}  // namespace

bool is_list_marker(std::string_view word) {
  static const RE2 marker(
      R"([-*•·∙●○◦▪■□‣⁃–—»➢⮚➤►▶❖◆✓✔☐☑☒]|\p{Nd}{3}\.|)"
      R"(\(?(?:\p{Nd}{1,2}|[a-z]|[ivx]{1,5})[.)]|\([A-Z]\)|\[\d{1,3}\])");
  return word.size() <= 8 && is(word, marker);
}

std::optional<bool> state_of_box(std::string_view word) {
  if (word == "☒" || word == "☑") return true;
  return word == "☐" ? std::optional(false) : std::nullopt;
}

bool is_figure(std::string_view text) {
  static const RE2 figure(R"([^\pL]*\p{Nd}[^\pL]*(?:[eE][-+]?\d+|[A-Za-zµμ]{1,3})?[^\pL\p{Nd}]*)");
  return is(text, figure);
}

bool is_page_number(std::string_view text) {
  static const RE2 number(
      R"((?i:page|p\.|seite|página|pagina|pág\.|صفحه|стр\.)? ?[-–—|\[(]? ?)"
      R"((?:\p{Nd}{1,4}|x{0,3}(?:ix|iv|v?i{1,3}|v|x))(?: ?(?:/|of|von|de|di|van|sur|از) ?\p{Nd}{1,4})? ?[-–—|\])]?)");
  static const RE2 year(R"((?:19|20)\d\d)");
  return is(text, number) && !is(text, year);
}

int numbering_depth(std::string_view heading) {
  static const RE2 numbered(R"(^((?:\d{1,2}|[A-Z]\.\d{1,2})(?:\.\d{1,2})*|[IVX]{1,4}\.)\.? +\pL)");
  std::string number;
  if (!RE2::PartialMatch(re2::StringPiece(heading.data(), heading.size()), numbered, &number))
    return 0;
  return 1 + static_cast<int>(std::count(number.begin(), number.end() - 1, '.'));
}

bool starts_caption(std::string_view text) {
  static const RE2 caption(
      R"(^(?i:fig(?:ure|ura|uur)?|tab(?:le|elle|leau|la|ella|el|ela)?|chart|diagram|graph|exhibit|plate|)"
      R"(abb(?:ildung)?|рис(?:унок)?|таблица|شکل|جدول|图|表)\.? ?)"
      R"((?:(?:[A-Z]\.?)?\p{Nd}+(?:[-.–]\p{Nd}+)*[a-z]?|[IVX]+|:)(?:[.:]? ?$|[.:] | [^\p{Ll}]|\p{Han}))");
  return has(text, caption);
}

bool starts_note(std::string_view text) {
  static const RE2 note(R"(^(?i:sources?|notes?|quelle|fuente|fonte|bron) ?[:.])");
  return has(text, note);
}

bool is_in_lower_case(std::string_view text) {
  static const RE2 lower(R"(^["'(\[“‘«]*\p{Ll})");
  return has(text, lower);
}

bool ends_sentence(std::string_view text) {
  static const RE2 stop(R"([.!?:;。؟]["')\]”’»\p{No}]*$)");
  return has(text, stop);
}

bool runs_on(std::string_view line, std::string_view next) {
  static const RE2 open(R"((?:[-,/&]|\b(?:and|or|of|the|an?|in|to|for|with|by|on))$)");
  return has_letter(line) && has_letter(next) &&
         (has(line, open) || (!ends_sentence(line) && is_in_lower_case(next)));
}

bool is_prose(const Fragment& fragment) {
  return fragment.box.width() > 11 * fragment.size && fragment.words.size() >= 3;
}

}  // namespace hushpage::layout
