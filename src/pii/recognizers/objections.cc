// Text that only looks like personal data. An objection from a list of words is never sure, unless
// the whole phrase can mean nothing else, so it cannot overrule a model that is.

#include "pii/recognizers/labels.h"
#include "pii/recognizers/names.h"
#include "pii/recognizers/recognizers.h"
#include "pii/sensitive_words.h"

namespace hushpage::pii {
namespace {

// "Foley catheter" or "Baker's cyst", where nothing shows that a person is meant.
bool is_eponym(const Tokens& tokens, std::size_t i) {
  std::size_t next = i + 1;
  if (tokens[next].mark == '\'') next += tokens.lower(next + 1) == "s" ? 2 : 1;
  return tokens[next].is(kEponym) &&
         (tokens[next].is_close() || (tokens[next].gap == Gap::line && tokens[next].is_lower()));
}

// "opt = Adam(model)"
bool is_called_in_code(const Tokens& tokens, std::size_t i) {
  return tokens[i + 1].mark == '(' && tokens[i + 1].gap == Gap::none &&
         (tokens[i - 1].mark == '=' || (tokens[i - 1].mark == '.' && tokens[i].gap == Gap::none));
}

// Four numbers with dots that are a version or a clause, and no IP address.
bool is_version(const Tokens& tokens, std::size_t first) {
  std::size_t before = first - 1;
  while (before + 4 > first && tokens[before].is_one_of(":=\"'.(") && tokens[before].is_close())
    --before;
  if (tokens[before].is(kNumbered) || tokens.lower(before) == "§" ||
      tokens.lower(before).ends_with("version"))
    return true;
  const Token& joint = tokens[first - 1];
  const Token& name = tokens[first - 2];
  const bool is_small = tokens[first].size() == 1 && tokens[first + 2].size() <= 2;
  // "Upgraded from 1.2.3.4 to 1.2.3.5". Few addresses start so low.
  constexpr std::size_t kReach = 12;
  for (std::size_t i = first; is_small && i + kReach > first && tokens[i].is_close(); --i) {
    if (tokens[i - 1].label == TypeId::ip_address) return false;
    if (tokens[i - 1].is(kNumbered)) return true;
  }
  if (tokens[first].gap != Gap::none || tokens[first].starts_line()) {
    const bool is_heading =
        tokens[first].starts_line() && tokens[first + 7].letters == Letters::capital;
    return is_heading && is_small && tokens.place({first, first + 7}).size() <= 9;
  }
  if (joint.mark == '/')
    return name.letters == Letters::capital || name.is_camel_case;  // "Chrome/"
  const bool has_extension = tokens[first + 7].is_one_of(".-") && tokens[first + 8].is_word() &&
                             tokens[first + 8].gap == Gap::none;
  return (joint.mark == '=' && name.is_one_of("=<>~")) ||
         (joint.is_one_of("-_") && name.is_alphanumeric() && is_small) ||
         (joint.is_one_of("-_") && name.is_word() && has_extension &&
          tokens.lower(first + 8) != "log" && tokens[first].size() < 3);
}

void object_at_number(const Tokens& tokens, std::size_t i, Claims& claims) {
  if (tokens[i + 1].mark == '.' && tokens[i + 3].mark == '.' && tokens[i + 5].mark == '.' &&
      tokens[i + 6].is_number() && is_version(tokens, i))
    claims.add_objection(tokens.claim({i, i + 7}, TypeId::ip_address, Basis::pattern));
}

// The "password@host" of "postgres://user:password@host" is no e-mail address.
void object_to_credentials(const Tokens& tokens, std::size_t colon, Claims& claims) {
  constexpr std::size_t kMostTokens = 40;
  if (tokens[colon + 1].mark != '/' || tokens[colon + 2].mark != '/') return;
  Stretch authority{colon + 3, colon + 3};
  bool has_colon = false;
  bool has_password = false;
  for (; authority.end < colon + kMostTokens && tokens[authority.end].gap == Gap::none &&
         tokens[authority.end].mark != '/';
       ++authority.end) {
    has_colon = has_colon || tokens[authority.end].mark == ':';
    has_password = has_password || (has_colon && tokens[authority.end].mark == '@');
  }
  if (has_password) claims.add_objection(tokens.claim(authority, TypeId::email, Basis::pattern));
}

void object_at_word(const Tokens& tokens, std::size_t i, Claims& claims) {
  const Token& token = tokens[i];
  const auto object = [&](Stretch words, TypeId type, bool is_sure) {
    claims.add_objection({.place = tokens.place(words), .type = type, .is_sure = is_sure});
  };
  if (const std::size_t end = tokens.phrase_end(i, kSetPhrase | kClosing);
      end != 0 && !follows_title(tokens, i))
    object({i, end}, TypeId::person, true);
  if (token.is_lower()) return;
  if (token.label != TypeId::none && !follows_title(tokens, i)) {
    const std::size_t end = i + token.label_length;
    // "Bill to" is a label on a line of its own, and a name in a sentence.
    const bool stands_alone = token.label_length > 1 &&
                              (!tokens[end].is_alphanumeric() || tokens[end].starts_line()) &&
                              tokens.starts_sentence(i);
    if (!token.is(kOrdinary) || stands_alone)
      object({i, end}, TypeId::person, tokens[end].mark == ':' || token.label_length > 1);
  }
  if (is_eponym(tokens, i) || is_role_word(tokens, i) || token.is(kRelative) ||
      is_called_in_code(tokens, i)) {
    object({i, i + 1}, TypeId::person, is_called_in_code(tokens, i));
  }
}

// A key or a heading of several words can be a person's name, but a label that we know is none.
void object_to_fields(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  for (std::size_t index = 0; index < search.passage.fields.size(); ++index) {
    const Passage::Field& field = search.passage.fields[index];
    const Stretch words = tokens.field(index);
    if (words.empty()) continue;
    if (field.label.ends_with("ersion"))
      claims.add_objection(tokens.claim(words, TypeId::ip_address, Basis::pattern));
    // Without a model, nothing takes a word in lower case for a name.
    if (!field.is_label || (search.detections.empty() && tokens[words.first].is_lower())) continue;
    const std::string_view text = field.place.in(search.passage.text);
    if (text.find(' ') == std::string_view::npos)
      claims.add_objection(
          tokens.claim(words, TypeId::person, read_heading(text) ? Basis::label : Basis::guess));
  }
}

// A model takes a lone "Asthma" for a name. Under "Condition" it is none, though "Krebs" may be
// one elsewhere.
void object_to_sensitive_cells(const Search& search, Claims& claims) {
  SensitiveWords::Labels labels;
  for (std::size_t index = 0; index < search.passage.fields.size(); ++index) {
    const Passage::Field& field = search.passage.fields[index];
    const Stretch cell = search.tokens.field(index);
    if (cell.end != cell.first + 1 || labels[field.label].type == TypeId::none) continue;
    if (!SensitiveWords::built_in().find(Tokens(search.tokens.cased(cell.first))).empty())
      claims.add_objection(search.tokens.claim(cell, TypeId::person, Basis::detector));
  }
}

}  // namespace

void find_objections(const Search& search, Claims& claims) {
  for (std::size_t i = 0; i < search.tokens.size(); ++i) {
    if (search.tokens[i].is_word()) object_at_word(search.tokens, i, claims);
    if (search.tokens[i].is_number()) object_at_number(search.tokens, i, claims);
    if (search.tokens[i].mark == ':') object_to_credentials(search.tokens, i, claims);
  }
  object_to_fields(search, claims);
  if (!search.detections.empty()) object_to_sensitive_cells(search, claims);
}

}  // namespace hushpage::pii
