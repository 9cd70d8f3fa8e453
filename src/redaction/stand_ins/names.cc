#include "redaction/stand_ins/names.h"

#include <algorithm>
#include <optional>

#include "pii/rules.h"
#include "redaction/stand_ins/codes.h"
#include "redaction/stand_ins/runs.h"
#include "text/settings_file.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

using Role = MadeUpWords::Role;
using Runs = std::vector<Run>;

bool is_word(const Run& run) {
  return run.kind == RunKind::letters || run.kind == RunKind::unspaced;
}

bool is_letter(std::string_view word) { return count_code_points(key_of(word)) == 1; }

std::string first_letter(const std::string& word) {
  return word.empty() ? "" : word.substr(0, code_point_at(word, 0).end);
}

bool is_listed(std::string_view word, pii::WordClasses classes) {
  pii::Tokens tokens(word);
  pii::Rules::built_in().lexicon().annotate(tokens);
  return tokens.size() == 1 && tokens[0].is(classes);
}

bool is_apostrophe(const Runs& runs, std::size_t i) {
  return i < runs.size() && (runs[i].text == "'" || runs[i].text == "’");
}

// `make` gives the new text of a word, by its index, or nothing if it cannot.
template <typename Make>
std::string with_new_words(const Runs& runs, Dice& dice, const Make& make) {
  std::string text;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::string made = is_word(runs[i]) ? make(i) : scrambled(runs[i].text, dice);
    if (made.empty()) return "";
    text += made;
  }
  return text;
}

// One person's name, in any of its forms.
class Name {
 public:
  Name(const std::string& identity, MadeUpWords& words, Dice& dice) : words_(words), dice_(dice) {
    const std::string_view name = std::string_view(identity).substr(0, identity.find('('));
    for (const Run& run : runs_of(name)) {
      if (run.kind == RunKind::letters && !is_letter(run.text)) parts_.emplace_back(run.text);
    }
  }

  std::string word_for(std::string_view word) {
    const std::string key = key_of(word);
    if (is_letter(word)) {
      const std::optional<std::string> initial = initial_for(key);
      return initial ? cased_as(word, *initial) : scrambled(word, dice_);
    }
    if (std::ranges::count(parts_, key) == 0) {
      if (const std::string joined = run_together(key); !joined.empty())
        return cased_as(word, joined);
    }
    return words_.word_for(word, role_of(key));
  }

 private:
  Role role_of(const std::string& key) const {
    return parts_.empty() || key == parts_.back() ? Role::surname : Role::given_name;
  }

  // The parts are in lower case, and a name is not.
  std::string capitalised_for(const std::string& part) {
    const std::string word = words_.word_for(part, role_of(part));
    const std::string first = first_letter(word);
    return upper_case(first) + word.substr(first.size());
  }

  std::optional<std::string> initial_for(const std::string& letter) {
    const auto part = std::ranges::find_if(
        parts_, [&](const std::string& one) { return one.starts_with(letter); });
    if (part == parts_.end()) return std::nullopt;
    return first_letter(capitalised_for(*part));
  }

  // "helenokafor", "hokafor", or the German genitive "Okafors".
  std::string run_together(const std::string& key) {
    const auto other_for = [&](const std::string& other) {
      if (std::ranges::count(parts_, other) > 0) return capitalised_for(other);
      return is_letter(other) ? initial_for(other).value_or("") : "";
    };
    for (const std::string& part : parts_) {
      if (key == part + 's') return capitalised_for(part) + 's';
      const bool leads = key.starts_with(part);
      if (!leads && !key.ends_with(part)) continue;
      const std::string other =
          other_for(key.substr(leads ? part.size() : 0, key.size() - part.size()));
      if (!other.empty())
        return leads ? capitalised_for(part) + other : other + capitalised_for(part);
    }
    return "";
  }

  MadeUpWords& words_;
  Dice& dice_;
  std::vector<std::string> parts_;
};

// The kinds of street that are written as one word with their names, and the units of an address
// in a script without spaces.
const std::vector<std::string>& place_endings() {
  static const std::vector<std::string> kEndings =
      Setting::parse(pii::rule_files().at("stand_ins.json"))["place_endings"].texts();
  return kEndings;
}

// "Flat", the two of "PO Box", or the "de la" of a street.
bool is_filler(std::string_view word) {
  if (key_of(word) == "po" || key_of(word) == "box" || is_listed(word, pii::kUnit)) return true;
  return lower_case(word) == word && !is_letter(word) &&
         is_listed(word, pii::kLink | pii::kAnd | pii::kParticle);
}

// "Lindenweg" keeps its "weg", and 杭州市西湖区 its 市 and 区.
std::string place_word_for(const Run& run, MadeUpWords& words) {
  std::string text;
  std::size_t start = 0;
  for (std::size_t at = 1; at < run.text.size(); ++at) {
    const std::string_view rest = run.text.substr(at);
    const auto ending = std::ranges::find_if(place_endings(), [&](const std::string& one) {
      return run.kind == RunKind::unspaced ? rest.starts_with(one) : rest == one;
    });
    if (ending == place_endings().end() || at <= start) continue;
    const std::string name = words.word_for(run.text.substr(start, at - start), Role::surname);
    if (name.empty()) return "";
    text += name + *ending;
    start = at + ending->size();
  }
  if (start == run.text.size()) return text;
  const std::string last = words.word_for(run.text.substr(start), Role::surname);
  return last.empty() ? "" : text + last;
}

}  // namespace

std::string made_up_name(std::string_view name, const std::string& identity, MadeUpWords& words,
                         Dice& dice) {
  const Runs runs = runs_of(name);
  const bool has_capitals = lower_case(name) != name;
  Name own(identity, words, dice);
  return with_new_words(runs, dice, [&](std::size_t i) {
    const std::string_view word = runs[i].text;
    if (runs[i].kind == RunKind::unspaced)
      return is_letter(word) ? "" : words.word_for(word, Role::surname);
    const bool is_particle =
        has_capitals && lower_case(word) == word && is_listed(word, pii::kParticle);
    const bool is_suffix = i > 0 && word.size() <= 3 && is_listed(word, pii::kNameSuffix);
    // The "O" of O'Brien, and the "s" of Velt's.
    const bool is_by_apostrophe =
        is_letter(word) && (is_apostrophe(runs, i + 1) || is_apostrophe(runs, i - 1));
    return is_particle || is_suffix || is_by_apostrophe ? std::string(word) : own.word_for(word);
  });
}

std::string made_up_place(std::string_view place, MadeUpWords& words, Dice& dice) {
  constexpr pii::WordClasses kKinds =
      pii::kStreetAfter | pii::kStreetMaybe | pii::kStreetBefore | pii::kCompany | pii::kBuilding;
  const Runs runs = runs_of(place);
  const auto is_kind = [&](std::size_t i) {
    return i < runs.size() && runs[i].kind == RunKind::letters && is_listed(runs[i].text, kKinds);
  };
  const bool has_more_words = std::ranges::count_if(runs, is_word) > 1;
  return with_new_words(runs, dice, [&](std::size_t i) {
    const std::string_view word = runs[i].text;
    const bool is_unspaced = runs[i].kind == RunKind::unspaced;
    if (is_unspaced && std::ranges::count(place_endings(), word) > 0) return std::string(word);
    const bool touches_digits = (i > 0 && runs[i - 1].kind == RunKind::digits) ||
                                (i + 1 < runs.size() && runs[i + 1].kind == RunKind::digits);
    if (has_more_words && is_filler(word)) return std::string(word);
    if (!is_unspaced && (is_letter(word) || (touches_digits && word.size() <= 3)))
      return scrambled(word, dice);
    // The first of "Park Lane" is the lane's name.
    const bool tells_kind = is_kind(i) && !(is_kind(i + 2) && runs[i + 1].text == " ");
    if (has_more_words && tells_kind) return std::string(word);
    return word.size() <= 2 ? scrambled(word, dice) : place_word_for(runs[i], words);
  });
}

std::string made_up_account(std::string_view account, MadeUpWords& words, Dice& dice) {
  static const std::vector<std::string> kDomains = {"@example.com", "@example.org", "@example.net"};
  const std::size_t at_sign = account.rfind('@');
  const bool has_domain = at_sign != std::string_view::npos && at_sign > 0;
  const Runs runs = runs_of(has_domain ? account.substr(0, at_sign) : account);
  std::string text = with_new_words(runs, dice, [&](std::size_t i) {
    const bool is_last =
        std::none_of(runs.begin() + static_cast<std::ptrdiff_t>(i) + 1, runs.end(), is_word);
    return runs[i].text.size() <= 2
               ? scrambled(runs[i].text, dice)
               : words.word_for(runs[i].text, is_last ? Role::surname : Role::given_name);
  });
  if (text.empty()) return "";
  const std::size_t attempt = dice.attempt;
  if (attempt >= (has_domain ? kDomains.size() : 1))
    text += std::to_string(dice.below(attempt * attempt * 10));
  return has_domain ? text + kDomains[attempt % kDomains.size()] : text;
}

}  // namespace hushpage::redaction
