#include "pii/people.h"

#include <algorithm>

#include "pii/spelling.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

// A word that more names share than this identifies nobody, and searching them would be slow.
constexpr std::size_t kMostBearers = 64;
// A name that is run together into fewer letters could be another word by chance.
constexpr std::size_t kShortestForm = 6;
constexpr WordClasses kBothTitles = kMaleTitle | kFemaleTitle;

std::uint64_t hash_of(std::string_view word, std::string_view rest = "") {
  Spelling spelling;
  spelling.add(word);
  spelling.add(rest);
  return spelling.hash;
}

// English puts "the" before "Village Hall" and "Court", but not before a person.
bool is_in_name_of_thing(const Tokens& tokens, std::size_t i) {
  constexpr std::size_t kMostWords = 4;
  if (tokens.lower(i + 1) == "family" || tokens[i + 1].is(kRelative)) return false;
  for (std::size_t first = i; first + kMostWords > i && tokens[first].gap <= Gap::line; --first) {
    if (tokens.lower(first - 1) == "the") return true;
    if (!tokens[first - 1].is_capitalised() || tokens[first - 1].is(kTitle | kRole)) break;
  }
  return false;
}

}  // namespace

void People::add(const PersonName& given, const IsCommonWord& is_common) {
  if (given.words.empty()) return;
  const std::uint64_t spelling = hash_of(given.spelling());
  if (given.title != 0) {
    titles_[spelling] |= given.title;
    titles_[hash_of(given.words.back())] |= given.title;
  }
  if (find_name(spelling) != nullptr) return;
  const PersonName& name = names_.emplace_back(given);
  by_spelling_[spelling] = &name;
  for (const std::string& word : name.words) {
    if (count_code_points(word) == 1 || is_ascii_digit(word.front())) continue;
    Word*& own = words_[hash_of(word)];
    if (own == nullptr) {
      const Word* earlier = base_ ? base_->find_word(hash_of(word)) : nullptr;
      own = &word_list_.emplace_back(earlier != nullptr ? *earlier
                                                        : Word{{}, is_common && is_common(word)});
    }
    if (own->bearers.size() <= kMostBearers) own->bearers.push_back(&name);
  }

  const std::string& first = name.words.front();
  const std::string& last = name.words.back();
  if (!name.is_full || first.size() + last.size() < kShortestForm) return;
  add_short_form(hash_of(first, last), name, false);
  add_short_form(hash_of(last, first), name, false);
  if (1 + last.size() < kShortestForm) return;
  const std::string initial = first.substr(0, code_point_at(first, 0).end);
  add_short_form(hash_of(initial, last), name, false);
  // With one more letter, "Walker" is a plural and "Marsh" an adjective.
  if (initial != "s" && initial != "y" && last.size() > kShortestForm)
    add_short_form(hash_of(last, initial), name, false);
}

void People::add_initials(std::string_view initials, const PersonName& name) {
  if (const PersonName* known = find_name(hash_of(name.spelling())))
    add_short_form(hash_of(initials), *known, true);
}

void People::add_short_form(std::uint64_t form, const PersonName& name, bool is_initials) {
  const ShortForm* earlier = find_short_form(form);
  const bool is_shared = earlier != nullptr && earlier->name != &name;
  short_forms_[form] = {is_shared ? nullptr : &name, is_initials};
}

const PersonName* People::find_name(std::uint64_t spelling) const {
  if (const auto* found = by_spelling_.find(spelling)) return *found;
  return base_ ? base_->find_name(spelling) : nullptr;
}

const People::Word* People::find_word(std::uint64_t spelling) const {
  if (const auto* found = words_.find(spelling)) return *found;
  return base_ ? base_->find_word(spelling) : nullptr;
}

const People::ShortForm* People::find_short_form(std::uint64_t spelling) const {
  if (const ShortForm* found = short_forms_.find(spelling)) return found;
  return base_ ? base_->find_short_form(spelling) : nullptr;
}

WordClasses People::titles_of(std::uint64_t spelling) const {
  const WordClasses* found = titles_.find(spelling);
  return found != nullptr ? *found : 0;
}

bool People::knows(const PersonName& name) const {
  return find_name(hash_of(name.spelling())) != nullptr;
}

WordClasses People::titles_of(const PersonName& name) const {
  return titles_of(hash_of(name.spelling()));
}

bool People::has_both_titles(const PersonName& name) const {
  return titles_of(hash_of(name.words.back())) == kBothTitles;
}

// The known names that hold all its words.
People::Bearers People::fuller_names(const PersonName& name) const {
  const Bearers* fewest = nullptr;
  for (const std::string& word : name.words) {
    const Word* found = find_word(hash_of(word));
    if (found != nullptr && (fewest == nullptr || found->bearers.size() < fewest->size()))
      fewest = &found->bearers;
  }
  Bearers fuller;
  if (fewest == nullptr || fewest->size() > kMostBearers) return fuller;
  std::ranges::copy_if(*fewest, std::back_inserter(fuller), [&](const PersonName* other) {
    return is_part_of(name.words, other->words);
  });
  return fuller;
}

std::string People::identity_of(const PersonName& name) const {
  std::string own = name.spelling();
  if (name.is_full || own.empty()) return own;
  if (const ShortForm* form = find_short_form(hash_of(own));
      form != nullptr && form->name != nullptr)
    return form->name->spelling();
  Bearers fuller = fuller_names(name);
  // Such as a German genitive, "Adeyemis".
  if (fuller.empty() && own.size() > 1 && own.back() == 's') {
    const PersonName stem{{own.substr(0, own.size() - 1)}};
    if (!fuller_names(stem).empty()) return identity_of(stem);
  }
  // Mr Smith is not Mrs Smith.
  if (name.title != 0 && has_both_titles(name)) {
    own += name.title == kMaleTitle ? " (male)" : " (female)";
    std::erase_if(fuller, [&](const PersonName* other) { return titles_of(*other) != name.title; });
  }
  if (fuller.empty()) return own;
  const PersonName* fullest = std::ranges::max(fuller, {}, [](const PersonName* other) {
    return std::pair(other->is_full, other->spelling().size());
  });
  const bool is_one_person = std::ranges::all_of(fuller, [&](const PersonName* other) {
    return other == fullest || (!other->is_full && is_part_of(other->words, fullest->words));
  });
  return is_one_person ? fullest->spelling() : own;
}

// The end of a known word at `i`; 0 if there is none.
std::size_t People::known_end(const Tokens& tokens, std::size_t i) const {
  if (!tokens[i].is_word()) return 0;
  const std::string_view word = tokens.lower(i);
  const auto is_known = [&](std::uint64_t hash) { return find_word(hash) != nullptr; };
  if (tokens[i + 1].mark == '-' && tokens.continues_split_word(i + 2)) {
    if (is_known(hash_of(word, tokens.lower(i + 2)))) return i + 3;
    if (word.size() <= 2) return 0;  // The "Hu" of "Hu-man" is a syllable.
  }
  if (is_known(tokens[i].spelling)) return i + 1;
  constexpr std::size_t kShortestStem = 4;
  if (!tokens[i].is_capitalised() || word.size() <= kShortestStem || word.back() != 's') return 0;
  const Word* stem = find_word(hash_of(word.substr(0, word.size() - 1)));
  return stem != nullptr && !stem->is_common ? i + 1 : 0;
}

// "helenokafor", "hokafor", "OkaforReport", or initials that were given for a name.
bool People::is_run_together(const Tokens& tokens, std::size_t i) const {
  const Token& token = tokens[i];
  const bool may_be_form = token.size() >= kShortestForm || token.letters == Letters::upper;
  if (const ShortForm* form = may_be_form ? find_short_form(token.spelling) : nullptr)
    return form->is_initials ? token.letters == Letters::upper && !tokens.continues_chunk(i + 1)
                             : token.classes == 0;
  if (!token.is_camel_case) return false;
  constexpr std::size_t kShortestPart = 4;
  const std::string_view word = tokens.cased(i);
  for (Range part; part.begin < word.size(); part.begin = part.end) {
    part.end =
        std::find_if(word.begin() + part.begin + 1, word.end(), is_ascii_upper) - word.begin();
    const Word* known = find_word(hash_of(part.in(tokens.lower(i))));
    if (known != nullptr && !known->is_common && part.size() >= kShortestPart) return true;
  }
  return false;
}

// Alone, a word that is also an ordinary one needs its capital; so does a scrap of a code.
bool People::can_stand_alone(const Tokens& tokens, std::size_t i) const {
  const Token& token = tokens[i];
  const Token& next = tokens[i + 1];
  const bool is_listed = token.is(kFunction | kParticle | kTitle | kRole | kNumbered | kNothing) ||
                         (token.label != TypeId::none && token.label_length == 1);
  const bool opens_sentence = tokens.starts_sentence(i);
  if (is_listed && !token.is(kOrdinary) && (opens_sentence || token.letters != Letters::capital))
    return false;
  if (tokens.phrase_end(i, kClosing) > i + 1) return false;  // "Best wishes"
  const std::size_t after = next.mark == '-' ? i + 2 : i + 1;
  if (token.is(kMonth) && (tokens[i - 1].is_number() || tokens[after].is_number())) return false;
  const bool is_scrap =
      token.size() <= 2 ||
      (token.size() <= 4 && (tokens.continues_chunk(i) || tokens.continues_chunk(i + 1)));
  const Word* known = find_word(token.spelling);
  if (!token.is(kOrdinary | kMonth) && (known == nullptr || !known->is_common))
    return token.is_capitalised() || !is_scrap;
  if (is_in_name_of_thing(tokens, i)) return false;
  // Without capitals, nothing but a model can tell the name from the word.
  // "Hope you are well" and "Mark the box" have their capitals anyway.
  return token.is_capitalised() && !(opens_sentence && next.is(kDeterminer) && next.is_close());
}

// "ADEYEMI, Bethany", "Adeyemi, B." and a name across a line end are each one mention.
Stretch People::whole_mention(const Tokens& tokens, Stretch name, std::size_t limit) const {
  constexpr std::size_t kMostTokens = 12;
  while (name.end < name.first + kMostTokens) {
    const std::size_t next = name.end + (tokens[name.end].is_one_of(",._-") ? 1 : 0);
    const bool is_new_sentence = tokens[name.end].is_one_of(".-") && tokens[next].gap != Gap::none;
    const bool is_abbreviated =
        is_initial(tokens, next) && (tokens[next + 1].mark == '.' || !tokens[next].is(kFunction));
    const Stretch longer{name.first, is_abbreviated ? next + 1 : known_end(tokens, next)};
    if (longer.empty() || is_new_sentence || tokens[next].gap == Gap::paragraph ||
        tokens[next].is_after_field_edge || tokens[next].begin >= limit)
      break;
    const PersonName mention = read_name(tokens, longer);
    const bool is_known = knows(mention);
    // In a list, the next line is another name, unless the two make one that is known.
    const bool is_parted = tokens[next].starts_line() && read_name(tokens, name).is_full;
    if (is_parted || (!is_known && fuller_names(mention).empty())) break;
    name = longer;
  }
  return name;
}

void People::find(const Tokens& tokens, std::span<const Claim> found, Claims& claims) const {
  for (std::size_t i = 0; i < tokens.size() && (base_ || !words_.empty()); ++i) {
    if (!tokens[i].is_word()) continue;
    while (!found.empty() && found.front().place.end <= tokens[i].begin) found = found.subspan(1);
    if (!found.empty() && found.front().place.begin <= tokens[i].begin) {
      std::size_t after = i;
      while (after < tokens.size() && tokens[after].begin < found.front().place.end) ++after;
      if (found.front().type != TypeId::person || tokens[after].is_boundary()) {
        i = after - 1;
        continue;
      }
    }
    const std::size_t end = known_end(tokens, i);
    if (end == 0) {
      if (is_run_together(tokens, i))
        claims.add(tokens.claim({i, i + 1}, TypeId::person, Basis::repeat));
      continue;
    }
    // In "O'Connor, sean@example.org", the address is no given name.
    const std::span<const Claim> near = found.first(std::min<std::size_t>(found.size(), 2));
    const auto address = std::ranges::find(near, TypeId::email, &Claim::type);
    const Stretch mention =
        whole_mention(tokens, {i, end}, address == near.end() ? SIZE_MAX : address->place.begin);
    if (mention.end == i + 1 && !can_stand_alone(tokens, i)) continue;
    claims.add(tokens.claim(mention, TypeId::person, Basis::repeat));
    i = mention.end - 1;
  }
}

}  // namespace hushpage::pii
