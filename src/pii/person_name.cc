#include "pii/person_name.h"

#include <algorithm>

#include "text/unicode.h"

namespace hushpage::pii {
namespace {

// "Velt, Nuria" and "VELT Nuria" put the surname first. "Smith, Jr" does not.
bool starts_given_names(const Tokens& tokens, Stretch name, std::size_t i) {
  if (tokens[i].is(kNameSuffix)) return false;
  return tokens[i - 1].mark == ',' ||
         (tokens[i].letters == Letters::capital && tokens[i].gap != Gap::none &&
          tokens[name.first].letters == Letters::upper && tokens[name.first].size() > 2);
}

}  // namespace

std::string PersonName::spelling() const {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : " ").append(word);
  return text;
}

bool is_part_of(const std::vector<std::string>& form, std::vector<std::string> name) {
  for (const bool takes_initials : {false, true}) {
    for (const std::string& word : form) {
      if ((count_code_points(word) == 1) != takes_initials) continue;
      const auto match = std::ranges::find_if(name, [&](const std::string& other) {
        return takes_initials ? other.starts_with(word) : other == word;
      });
      if (match == name.end()) return false;
      name.erase(match);
    }
  }
  return true;
}

PersonName read_name(const Tokens& tokens, Stretch name) {
  PersonName result;
  std::vector<std::string>& words = result.words;
  std::size_t surnames = 0;
  std::size_t whole_words = 0;
  bool is_counted = false;  // "Smith-Jones" and "O'Brien" count once.
  for (std::size_t i = name.first; i < name.end; ++i) {
    const Token& token = tokens[i];
    if (!words.empty() && tokens.continues_split_word(i)) {
      words.back() += tokens.lower(i);
      continue;
    }
    if (!token.is_alphanumeric() || (token.is(kParticle) && token.is_lower())) continue;
    if (surnames == 0 && starts_given_names(tokens, name, i)) surnames = words.size();
    is_counted = is_counted && tokens[i - 1].is_one_of("-'") && tokens[i - 1].gap == Gap::none;
    const bool leads_surname = token.is(kParticle) && i + 1 < name.end;
    if (!is_counted && token.is_word() && !leads_surname && !is_initial(tokens, i)) {
      ++whole_words;
      is_counted = true;
    }
    words.emplace_back(tokens.lower(i));
  }
  std::rotate(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(surnames), words.end());
  result.is_full = whole_words > 1;
  const Token& before =
      tokens[tokens[name.first - 1].mark == '.' ? name.first - 2 : name.first - 1];
  result.title = before.classes & (kMaleTitle | kFemaleTitle);
  return result;
}

}  // namespace hushpage::pii
