// A hyphen at a line's end usually splits a word, as in "infor-mation". It may also be a
// compound's, as in "cross-sectional". The page's other words tell best.

#include "evidence/hyphens.h"

#include <re2/re2.h>

#include <set>

#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

// In lower case, without the punctuation around it.
std::string core_of(std::string_view word) {
  constexpr std::string_view kMarks = ".,;:!?()[]\"'-";
  word.remove_prefix(std::min(word.find_first_not_of(kMarks), word.size()));
  return lower_case(word.substr(0, word.find_last_not_of(kMarks) + 1));
}

// English parts that keep their hyphen, unless the other part is only an ending.
bool is_usual_compound(const std::string& first, const std::string& second) {
  static const RE2 opening(
      "self|well|non|half|cross|ill|high|low|long|short|full|large|small|first|second|third|"
      "one|two|three|four|five|(?:twen|thir|for|fif|six|seven|eigh|nine)ty");
  static const RE2 closing(
      "(?:based|related|known|term|scale|free|friendly|specific|oriented|driven|owned|made|level|"
      "making|effective|intensive|sized|year|old|up)");
  static const RE2 ending(
      "ings?|ness|ers?|est|ly|ish|less|ened|ered|ages?|teen|sense|light.*|ways?");
  return RE2::FullMatch(second, closing) || (first == "part" && second == "time") ||
         (RE2::FullMatch(first, opening) && !RE2::FullMatch(second, ending));
}

bool is_own(const std::string& first, const std::string& second,
            const std::multiset<std::string>& known) {
  constexpr std::size_t kShortestWord = 4;
  if (first.find_first_of("/@") != std::string::npos || first.starts_with("www.") ||
      second.find_first_of("/@") != std::string::npos || known.contains(first + "-" + second))
    return true;
  if (known.contains(first + second)) return false;
  if (first.size() == 1) return true;  // No word is split after one letter.
  // A typesetter breaks "face-to-face" at its hyphens, which leaves a short word or a long one.
  const std::string last = first.substr(first.rfind('-') + 1);
  const std::string next = second.substr(0, second.find('-'));
  static const RE2 joint("to|of|the|in|on|and|by|a|for|year|day");
  if ((last != first && RE2::FullMatch(last, joint)) ||
      (next != second && RE2::FullMatch(next, joint)))
    return true;
  return is_usual_compound(last, next) || (std::min(first.size(), second.size()) >= kShortestWord &&
                                           known.count(first) > 1 && known.count(second) > 1);
}

}  // namespace

void find_own_hyphens(std::vector<PageWord>& words) {
  std::multiset<std::string> known;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i].text.size() < 2 || !words[i].text.ends_with('-')) continue;
    for (std::size_t id = known.size(); id < words.size(); ++id)
      known.insert(core_of(words[id].text));
    words[i].owns_hyphen = is_own(core_of(words[i].text), core_of(words[i + 1].text), known);
  }
}

}  // namespace hushpage::evidence
