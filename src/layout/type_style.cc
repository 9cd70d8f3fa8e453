#include "layout/type_style.h"

#include <map>

#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

// A word in the font and colour that have most letters.
const PageWord& typical_word(const Evidence& page, const WordIds& words) {
  std::map<std::pair<int, std::uint32_t>, std::size_t> letters;
  const auto count_of = [&](std::size_t id) -> std::size_t& {
    return letters[{page.words[id].face.font, page.words[id].face.colour}];
  };
  for (const std::size_t id : words) count_of(id) += page.words[id].text.size();
  return page.words[std::ranges::max(words, {}, count_of)];
}

}  // namespace

TypeStyle style_of_line(const Evidence& page, const WordIds& words) {
  TypeStyle style{size_of(page, words), typical_word(page, words).face};
  bool has_plain_word = false;
  for (const std::size_t id : words) {
    const PageWord& word = page.words[id];
    // The weight of a few strokes cannot be measured on a scan.
    if (word.origin == evidence::Origin::ocr ? word.text.size() <= 2 && !word.is_bold
                                             : !has_letter(word.text) && words.size() > 1)
      continue;
    (word.is_bold ? style.is_bold : has_plain_word) = true;
    style.face.is_italic &= word.face.is_italic;
    style.face.is_fixed_pitch &= word.face.is_fixed_pitch;
  }
  style.is_bold &= !has_plain_word;
  return style;
}

TypeStyle body_style(const Evidence& page, const WordIds& words) {
  constexpr std::size_t kFewestWords = 15;
  if (words.empty()) return {};
  Fragments prose = fragments_of(page, words);
  std::erase_if(prose, [](const Fragment& fragment) { return !is_prose(fragment); });
  WordIds body = words_of(prose);
  if (body.size() < kFewestWords) body = words;
  const auto bold =
      std::ranges::count_if(body, [&](std::size_t id) { return page.words[id].is_bold; });
  return {size_of(page, body), typical_word(page, body).face,
          3 * bold > 2 * std::ssize(body) && body.size() >= kFewestWords};
}

}  // namespace hushpage::layout
