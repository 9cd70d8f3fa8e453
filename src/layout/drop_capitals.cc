#include "layout/drop_capitals.h"

#include <re2/re2.h>

#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

// The words that start the lines beside it, from the top.
WordIds words_beside(const Evidence& page, const PageWord& capital) {
  const Box ink = bounds_of(page.frame.from_page(capital.outline));
  WordIds words;
  for (std::size_t id = 0; id < page.words.size(); ++id) {
    const PageWord& word = page.words[id];
    if (1.7 * word.size < capital.size && word.box.left > ink.centre().x &&
        word.box.left < capital.box.right + 1.5 * word.size &&
        word.box.overlap_down(ink) > 0.4 * word.size)
      words.push_back(id);
  }
  WordIds starts;
  for (const Fragment& line : lines_of(fragments_of(page, words))) starts.push_back(line.words[0]);
  return starts;
}

// "A" and "I" may be words of their own.
bool is_own_word(const Evidence& page, const std::string& capital, const std::string& rest) {
  static const RE2 word_alone(R"(\PL*[AIO])");
  static const RE2 ending(
      "(?i:n|t|s|f|ll|nd|ny|re|ts|fter|lthough|mong|bout|nother|nce|ne|ur|ver)\\PL*");
  const auto count_of = [&](const std::string& text) {
    const std::string skeleton = skeleton_of(text);
    return std::ranges::count_if(
        page.words, [&](const PageWord& word) { return skeleton_of(word.text) == skeleton; });
  };
  static const RE2 verb(
      "(?i:am|was|have|had|think|know|do|did|can|will|would|few|long|new|good|great|small|little|"
      "year|man|woman)\\PL*");
  return RE2::FullMatch(capital, word_alone) && !RE2::FullMatch(rest, ending) &&
         count_of(capital + rest) == 0 && (count_of(rest) > 1 || RE2::FullMatch(rest, verb));
}

}  // namespace

std::optional<Evidence> with_capitals_raised(const Evidence& page) {
  constexpr std::size_t kMostCapitals = 50;
  static const RE2 capital_letter(R"(["“‘«]?\p{Lu})");
  std::vector<double> sizes;
  sizes.reserve(page.words.size());
  for (const PageWord& word : page.words) sizes.push_back(word.size);
  const double em = median_of(sizes);
  std::optional<Evidence> result;
  for (std::size_t id = 0, tried = 0; id < page.words.size() && tried < kMostCapitals; ++id) {
    const PageWord& capital = page.words[id];
    if (capital.size < 1.7 * em || !RE2::FullMatch(capital.text, capital_letter)) continue;
    ++tried;
    const WordIds starts = words_beside(page, capital);
    if (starts.empty()) continue;
    const PageWord& rest = page.words[starts[0]];
    if (!is_in_lower_case(rest.text) && lower_case(rest.text.substr(1)) == rest.text.substr(1) &&
        rest.text.size() > 1)
      continue;
    if (!result) result = page;
    PageWord& raised = result->words[id];
    raised.box = {capital.box.left, rest.box.top, rest.box.left, rest.box.bottom};
    raised.size = rest.size;
    raised.is_bold = rest.is_bold;
    raised.is_drop_capital = !is_own_word(page, capital.text, rest.text);
    for (const std::size_t start : std::span(starts).subspan(1))
      result->words[start].box.left = capital.box.left;
  }
  return result;
}

}  // namespace hushpage::layout
