#include "pii/people.h"

#include <algorithm>

#include "pii/recognizers/names.h"
#include "pii/spelling.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

using Name = std::vector<std::string>;

// A word that more names share than this identifies nobody, and searching them would be slow.
constexpr std::size_t kMostBearers = 64;

std::uint64_t hash_of(std::string_view word, std::string_view rest = "") {
  Spelling spelling;
  spelling.add(word);
  spelling.add(rest);
  return spelling.hash;
}

bool is_letter(const std::string& word) { return count_code_points(word) == 1; }

std::string joined(const Name& words) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : " ").append(word);
  return text;
}

// Each word of `form` is a different word of `name`, or its initial.
bool is_short_for(const Name& form, Name name) {
  for (const bool takes_initials : {false, true}) {
    for (const std::string& word : form) {
      if (is_letter(word) != takes_initials) continue;
      const auto match = std::ranges::find_if(name, [&](const std::string& other) {
        return takes_initials ? other.starts_with(word) : other == word;
      });
      if (match == name.end()) return false;
      name.erase(match);
    }
  }
  return true;
}

// Alone, a word that is also an ordinary one needs its capital; so does a scrap of a code.
bool can_stand_alone(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  if (token.is(kFunction | kParticle | kTitle | kRole) && !token.is(kOrdinary)) return false;
  const std::size_t after = tokens[i + 1].mark == '-' ? i + 2 : i + 1;
  if (token.is(kMonth) && (tokens[i - 1].is_number() || tokens[after].is_number())) return false;
  const bool is_scrap =
      token.size() <= 2 ||
      (token.size() <= 4 && (tokens.continues_chunk(i) || tokens.continues_chunk(i + 1)));
  return token.is_capitalised() || !(is_scrap || token.is(kOrdinary | kMonth));
}

}  // namespace

void People::add(const Name& words) {
  if (words.empty() || is_spelt(joined(words))) return;
  spelt_.insert(joined(words));
  const Name& name = names_.emplace_back(words);
  for (const std::string& word : words) {
    if (is_letter(word) || is_ascii_digit(word.front())) continue;
    const Bearers* earlier = bearers_of(hash_of(word));
    const auto [own, is_new] = bearers_.try_emplace(hash_of(word));
    if (is_new && earlier != nullptr) own->second = *earlier;
    if (own->second.size() <= kMostBearers) own->second.push_back(&name);
  }
}

bool People::is_spelt(const std::string& name) const {
  return spelt_.contains(name) || (base_ && base_->is_spelt(name));
}

const People::Bearers* People::bearers_of(std::uint64_t word) const {
  if (const auto found = bearers_.find(word); found != bearers_.end()) return &found->second;
  return base_ ? base_->bearers_of(word) : nullptr;
}

const People::Bearers* People::fewest_bearers(const Name& words) const {
  const Bearers* fewest = nullptr;
  for (const std::string& word : words) {
    const Bearers* found = bearers_of(hash_of(word));
    if (found != nullptr && (fewest == nullptr || found->size() < fewest->size())) fewest = found;
  }
  return fewest != nullptr && fewest->size() <= kMostBearers ? fewest : nullptr;
}

bool People::are_one_name(const Name& words) const {
  if (is_spelt(joined(words))) return true;
  const Bearers* bearers = fewest_bearers(words);
  return bearers != nullptr && std::ranges::any_of(*bearers, [&](const Name* name) {
           return is_short_for(words, *name);
         });
}

std::string People::identity_of(const Name& words) const {
  Bearers fuller;
  if (const Bearers* bearers = fewest_bearers(words)) {
    for (const Name* name : *bearers) {
      if (is_short_for(words, *name)) fuller.push_back(name);
    }
  }
  if (fuller.empty()) {  // Such as a German genitive, "Adeyemis".
    const bool has_ending = words.size() == 1 && words[0].size() > 1 && words[0].back() == 's';
    const Name stem = {has_ending ? words[0].substr(0, words[0].size() - 1) : ""};
    return has_ending && are_one_name(stem) ? identity_of(stem) : joined(words);
  }
  const Name& fullest =
      *std::ranges::max(fuller, {}, [](const Name* name) { return joined(*name).size(); });
  const bool is_one_person =
      std::ranges::all_of(fuller, [&](const Name* name) { return is_short_for(*name, fullest); });
  return joined(is_one_person ? fullest : words);
}

// The end of a known word at `i`; 0 if there is none.
std::size_t People::known_end(const Tokens& tokens, std::size_t i) const {
  if (!tokens[i].is_word()) return 0;
  const std::string_view word = tokens.lower(i);
  const auto is_known = [&](std::uint64_t hash) { return bearers_of(hash) != nullptr; };
  if (tokens.continues_split_word(i + 2) && is_known(hash_of(word, tokens.lower(i + 2))))
    return i + 3;
  if (is_known(hash_of(word))) return i + 1;
  constexpr std::size_t kShortestStem = 4;
  const bool has_ending =
      tokens[i].is_capitalised() && word.size() > kShortestStem && word.back() == 's';
  return has_ending && is_known(hash_of(word.substr(0, word.size() - 1))) ? i + 1 : 0;
}

// "ADEYEMI, Bethany", "Adeyemi, B." and a name across a line end are each one mention.
Stretch People::whole_mention(const Tokens& tokens, Stretch name) const {
  constexpr std::size_t kMostTokens = 12;
  while (name.end < name.first + kMostTokens) {
    const std::size_t next = name.end + (tokens[name.end].is_one_of(",._") ? 1 : 0);
    const bool is_new_sentence = tokens[name.end].mark == '.' && tokens[next].gap != Gap::none;
    const bool is_abbreviated =
        is_initial(tokens, next) && (tokens[next + 1].mark == '.' || !tokens[next].is(kFunction));
    const Stretch longer{name.first, is_abbreviated ? next + 1 : known_end(tokens, next)};
    if (longer.empty() || is_new_sentence || tokens[next].gap == Gap::paragraph ||
        !are_one_name(words_of_name(tokens, longer)))
      break;
    name = longer;
  }
  return name;
}

void People::find(const Tokens& tokens, std::vector<Claim>& claims) const {
  for (std::size_t i = 0; i < tokens.size() && (base_ || !bearers_.empty()); ++i) {
    const std::size_t end = known_end(tokens, i);
    if (end == 0) continue;
    const Stretch name = whole_mention(tokens, {i, end});
    if (name.end == i + 1 && !can_stand_alone(tokens, i)) continue;
    claims.push_back(tokens.claim(name, TypeId::person, Basis::repeat));
    i = name.end - 1;
  }
}

}  // namespace hushpage::pii
