#include "pii/lexicon/number_labels.h"

namespace hushpage::pii {
namespace {

// "no" is also a word of its own, as in "made no 1200 calls".
bool is_id_word(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  if (token.gap > Gap::space) return false;
  if (token.mark == '#')
    return !tokens[i + 1].is_lower() && tokens[i + 1].letters != Letters::capital;
  return token.is(kIdAfter) && (!token.is(kFunction) || token.is_capitalised() ||
                                tokens[i + 1].is_one_of(".:") || tokens[i + 1].is_boundary());
}

// Past a word or a label, and what joins it to the next: "Tenant's no.", "patient_id", "Emp. no.".
std::size_t after_noun(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  std::size_t end = i + (token.label != TypeId::none ? token.label_length : 1);
  if (tokens[end].mark == '\'' && tokens.lower(end + 1) == "s") end += 2;
  const bool is_joined = tokens[end].is_one_of("_-.") && tokens[end].gap == Gap::none &&
                         tokens[end + 1].is_word() &&
                         (tokens[end + 1].gap == Gap::none || token.size() <= 4);
  return is_joined ? end + 1 : end;
}

void set_label(Tokens& tokens, Stretch words, Reach reach) {
  Token& token = tokens.edit(words.first);
  token.label = TypeId::id_number;
  token.reach = reach;
  token.label_length = static_cast<std::uint8_t>(words.end - words.first);
}

// "n° de dossier", but not "número de empleados", which is a count.
void label_after_id_word(Tokens& tokens, std::size_t first, std::size_t noun) {
  for (int links = 0;
       links < 2 && (tokens[noun].is(kLink | kParticle) || tokens[noun].is_one_of("'.")); ++links)
    ++noun;
  const Token& token = tokens[noun];
  if (token.is_word() && token.is_close() && token.size() > 2 && !token.is(kFunction | kNumbered) &&
      !tokens.lower(noun).ends_with('s') && !tokens.continues_chunk(noun + 1) &&
      (token.label == TypeId::none || token.reach == Reach::role))
    set_label(tokens, {first, noun + 1}, Reach::vague);
}

}  // namespace

void label_numbers(Tokens& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (!token.is_word()) continue;
    const bool is_labelled = token.label != TypeId::none;
    // Most words are followed by another plain word.
    if (!is_labelled && tokens[i + 1].is_word() && !tokens[i + 1].is(kIdAfter) &&
        token.letters != Letters::upper && tokens.phrase_end(i, kIdBefore) == 0)
      continue;
    const std::size_t end = after_noun(tokens, i);
    if (token.reach == Reach::role && is_labelled && !token.is(kFunction)) {
      const std::string_view word = tokens.lower(end);
      if (is_id_word(tokens, end) || word == "ref" || word == "reference" || word == "code")
        set_label(tokens, {i, end + 1}, Reach::anywhere);
    } else if (!is_labelled && tokens.cased(i) == "ID") {
      set_label(tokens, {i, i + 1}, Reach::vague);
    } else if (!is_labelled && tokens.phrase_end(i, kIdBefore) != 0) {
      label_after_id_word(tokens, i, tokens.phrase_end(i, kIdBefore));
    } else if (!is_labelled &&
               !token.is(kObjecting | kUnit | kUnitMaybe | kPhoneCue | kQualifier) &&
               token.size() > 1 && is_id_word(tokens, end) && tokens[end - 1].mark != '_' &&
               (token.is_capitalised() || tokens[end].is_word())) {
      set_label(tokens, {i, end + 1}, Reach::vague);
    }
    if (token.label != TypeId::none) i += token.label_length - 1;
  }
}

}  // namespace hushpage::pii
