#include "pii/recognizers/labels.h"

#include <string>

#include "base/hash_table.h"
#include "pii/rules.h"

namespace hushpage::pii {
namespace {

// "dateOfBirth (yyyy)" as "date Of Birth".
std::string words_of_heading(std::string_view text) {
  std::string spaced;
  for (const char byte : text.substr(0, text.find_first_of("([", 1))) {
    if (is_ascii_upper(byte) && !spaced.empty() && is_ascii_lower(spaced.back())) spaced += ' ';
    spaced += byte;
  }
  return spaced;
}

Heading parse_heading(std::string_view text) {
  Tokens tokens(words_of_heading(text), true);
  Rules::built_in().lexicon().annotate(tokens);
  // The label comes last, apart from words such as "home", "no." and "2". Or it comes before "of"
  // or "and", or before the same label in another language.
  const auto is_last = [&](std::size_t i) {
    if (tokens[i].is(kLink | kAnd) && tokens[i].is(kFunction) && tokens[i + 1].is_word())
      return true;
    while (i < tokens.size() && (!tokens[i].is_word() || tokens[i].is(kQualifier | kIdAfter))) {
      if (tokens[i].mark == '/' || tokens[i].mark == '?') return true;
      ++i;
    }
    return i == tokens.size();
  };
  // A program's keys, such as "requestId", are mostly of its own things.
  const bool is_key = text.find(' ') == std::string_view::npos && tokens.size() > 1 &&
                      !tokens[tokens.size() - 1].is_one_of(".:#");
  const std::size_t most_before = text.ends_with('?') ? 8 : 3;
  for (std::size_t i = 0, words = 0; i < tokens.size() && words <= most_before; ++i) {
    const Token& token = tokens[i];
    // "Name of product" is as "product name".
    if (tokens.lower(i) == "name" && tokens.lower(i + 1) == "of" && tokens[i + 2].is_word()) {
      const Heading turned = read_heading(std::string(tokens.lower(i + 2)) + " name");
      if (turned && turned.type != TypeId::person) return turned;
    }
    if (token.label != TypeId::none && is_last(i + token.label_length) &&
        !(is_key && token.reach == Reach::vague))
      return {token.label, token.reach};
    words += token.is_word() ? 1 : 0;
  }
  return {};
}

// An empty field is followed by the next one's caption, or by the form's own words.
bool is_caption(const Tokens& tokens, Stretch value) {
  if (value.end == value.first + 1 && tokens[value.first].is(kSigning)) return true;
  std::size_t function_words = 0;
  for (std::size_t i = value.first; i < value.end; ++i) {
    if (tokens.lower(i) == "name" && tokens[i].is_capitalised()) return true;
    function_words += tokens[i].is(kFunction) && !tokens[i].is(kParticle | kAnd | kOrdinary) &&
                      tokens[i].letters == Letters::upper && tokens[i].size() > 1;
  }
  return (function_words > 1 && value.end > value.first + 3) ||
         (value.end == value.first + 1 && tokens[value.end].mark == ':');
}

}  // namespace

Heading read_heading(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  constexpr std::size_t kMostRemembered = 4096;
  if (text.empty() || text.size() > kLongest) return {};
  // Records repeat their headings.
  thread_local HashTable<Heading> remembered;
  thread_local std::size_t count = 0;
  const std::uint64_t hash = std::hash<std::string_view>()(text);
  if (const Heading* known = remembered.find(hash)) return *known;
  if (++count % kMostRemembered == 0) remembered = {};
  return remembered[hash] = parse_heading(text);
}

void add_labelled(const Tokens& tokens, Stretch value, Claim claim, Reach reach, Claims& claims) {
  // Programs call many things "name", such as "status" and "order_total".
  const bool is_identifier =
      claim.type == TypeId::person && reach != Reach::anywhere && tokens[value.first].is_word() &&
      !tokens[value.first].is_caseless() && !tokens[value.first].is_capitalised() &&
      tokens.place(value).in(tokens.text().cased()).find(' ') == std::string_view::npos;
  if (claim.type == TypeId::person && is_caption(tokens, value)) return;
  claim.is_sure = claim.is_sure && !is_identifier;
  claims.add(claim);
  if (claim.type == TypeId::reference) claims.add_objection({claim.place});
  // A policy may keep these numbers, and a model takes any number for a person's or a house's.
  if (claim.type == TypeId::reference || claim.type == TypeId::case_number) {
    for (const TypeId type : {TypeId::id_number, TypeId::address})
      claims.add_objection({claim.place, type, Basis::detector});
  }
}

bool may_name_things(std::string_view heading) {
  if (read_heading(heading).type != TypeId::person) return false;
  Tokens tokens(words_of_heading(heading), true);
  Rules::built_in().lexicon().annotate(tokens);
  bool has_thing = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (tokens.lower(i) == "name") continue;
    if (token.label == TypeId::person || token.is(kRole | kRelative | kTitle)) return false;
    has_thing = has_thing || (token.is_word() && !token.is(kFunction | kQualifier));
  }
  return has_thing;
}

bool announces_signature(std::string_view text) {
  Tokens tokens(text);
  Rules::built_in().lexicon().annotate(tokens);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.phrase_end(i, kClosing | kSigning) > i) return true;
  }
  return false;
}

}  // namespace hushpage::pii
