#include "pii/kept_languages.h"

#include "text/language.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

// Lists of names, codes and identifiers have no language, though CLD2 would give them one.
bool is_in_prose(const Tokens& tokens, std::size_t i) {
  const auto is_plain = [&](std::size_t word) {
    return tokens[word].is_word() && tokens[word].gap != Gap::none && !tokens[word].is_camel_case &&
           (tokens[word + 1].gap != Gap::none || tokens[word + 1].is_one_of(",!?'") ||
            (tokens[word + 1].mark == '.' && tokens[word + 2].gap != Gap::none));
  };
  const auto is_small = [&](std::size_t word) { return is_plain(word) && tokens[word].is_lower(); };
  return is_plain(i) && (is_small(i - 1) || is_small(i + 1));
}

// CLD2 only guesses at a few words, so those are taken for their script's commonest language.
std::string likeliest_language(std::string_view text) {
  constexpr std::size_t kFewestLetters = 60;
  const std::string script = script_of(text);
  const std::string usual = script == "Hani"   ? "zho"
                            : script == "Arab" ? "ara"
                            : script == "Cyrl" ? "rus"
                                               : "und";
  const bool is_short = usual != "und" && count_code_points(text) < kFewestLetters;
  const std::string language = is_short ? "" : language_of(text);
  return language.empty() ? usual : language;
}

}  // namespace

std::vector<std::string> kept_languages(const Passage& passage, const Tokens& tokens,
                                        std::span<const Finding> findings) {
  // Enough for a name in another script, and for a sentence in this one.
  constexpr std::size_t kFewestForeignLetters = 6;
  constexpr std::size_t kFewestProseBytes = 32;
  constexpr std::size_t kShortestWord = 3;
  std::string prose;
  std::string foreign;
  std::size_t foreign_letters = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_word()) continue;
    const Range place = tokens.original({i, i + 1});
    while (!findings.empty() && findings.front().claim.place.end <= place.begin)
      findings = findings.subspan(1);
    if (!place.overlaps(passage.body) ||
        (!findings.empty() && findings.front().claim.place.overlaps(place)))
      continue;
    const std::string_view word = place.in(passage.text);
    if (is_ascii_letter(tokens.lower(i).front()) || script_of(word) == "Latn") {
      if (is_in_prose(tokens, i)) prose.append(word).append(" ");
      continue;
    }
    // A Greek letter or two are a formula's. An ideograph is a word by itself.
    const bool is_ideograph = tokens[i].is_ideograph;
    const std::size_t letters = is_ideograph ? kShortestWord : count_code_points(word);
    foreign_letters += letters >= kShortestWord ? letters : 0;
    foreign.append(word).append(is_ideograph ? "" : " ");
  }
  std::vector<std::string> languages;
  if (foreign_letters >= kFewestForeignLetters) languages.push_back(likeliest_language(foreign));
  for (const LanguageShare& share : languages_of(prose)) {
    if (share.bytes >= kFewestProseBytes) languages.push_back(share.language);
  }
  return languages;
}

}  // namespace hushpage::pii
