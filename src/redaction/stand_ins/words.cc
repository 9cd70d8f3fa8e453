#include "redaction/stand_ins/words.h"

#include <unicode/translit.h>

#include <memory>

#include "pii/rules.h"
#include "redaction/stand_ins/dice.h"
#include "redaction/stand_ins/runs.h"
#include "text/language.h"
#include "text/settings_file.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

// A surname is a start and an end, with more and more between them as the short ones run out.
struct Names {
  std::vector<std::string> given, starts, middles, ends;
};

const std::map<std::string, Names>& names_by_script() {
  static const std::map<std::string, Names> kAll = [] {
    std::map<std::string, Names> all;
    const Setting file = Setting::parse(pii::rule_files().at("stand_ins.json"));
    for (const Setting& names : file["names"].members()) {
      all[names.key()] = {names["given"].texts(), names["starts"].texts(), names["middles"].texts(),
                          names["ends"].texts()};
    }
    return all;
  }();
  return kAll;
}

// Empty if ICU cannot write that script.
std::string transliterated(const std::string& latin, const std::string& script) {
  thread_local std::map<std::string, std::unique_ptr<icu::Transliterator>> writers;
  const auto [writer, is_new] = writers.try_emplace(script);
  if (is_new) {
    UErrorCode status = U_ZERO_ERROR;
    writer->second.reset(icu::Transliterator::createInstance(
        ("Latn-" + script + "; NFD; [:^L:] Remove; NFC").c_str(), UTRANS_FORWARD, status));
  }
  if (!writer->second) return "";
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(latin);
  writer->second->transliterate(text);
  std::string utf8;
  return text.toUTF8String(utf8);
}

std::string made_up(std::string_view word, MadeUpWords::Role role, Dice& dice) {
  constexpr int kAttemptsPerLength = 8;
  const auto& all = names_by_script();
  const std::string script = script_of(word);
  const std::string lower = lower_case(word);
  // Russian verbs and titles agree with a name's gender.
  const bool is_feminine = script == "Cyrl" && (lower.ends_with("а") || lower.ends_with("я"));
  const Names& names = all.at(is_feminine            ? "Cyrl feminine"
                              : all.contains(script) ? script
                                                     : "Latn");
  std::string name;
  if (role == MadeUpWords::Role::given_name && dice.attempt < kAttemptsPerLength &&
      !names.given.empty()) {
    name = dice.one_of(names.given);
  } else {
    name = dice.one_of(names.starts);
    const int middles = std::max(dice.attempt / kAttemptsPerLength - 1, 0) +
                        (script == "Hani" && count_code_points(word) > 2 ? 1 : 0);
    for (int i = 0; i < middles; ++i) name += dice.one_of(names.middles);
    name += dice.one_of(names.ends);
  }
  return all.contains(script) ? name : transliterated(name, script);
}

// Where a script has no spaces, any two letters in a row may start a word.
std::string_view first_two_letters(std::string_view text) {
  const std::size_t second = code_point_at(text, 0).end;
  return text.substr(0, second < text.size() ? code_point_at(text, second).end : second);
}

std::uint64_t hash_of_word(std::string_view text) { return std::hash<std::string_view>()(text); }

}  // namespace

MadeUpWords::MadeUpWords(const std::string& secret, Ledger& ledger)
    : secret_(secret), ledger_(ledger) {
  for (const auto& [word, original] : ledger.words) {
    given_[key_of(original)] = word;
    taken_.insert({key_of(word), key_of(original)});
  }
}

void MadeUpWords::see(std::string_view text) {
  const pii::FoldedText folded(text);
  for (auto [kind, run] : runs_of(folded.lower())) {
    if (kind == RunKind::letters || kind == RunKind::digits) seen_[hash_of_word(run)] = true;
    for (; kind == RunKind::unspaced && !run.empty(); run.remove_prefix(code_point_at(run, 0).end))
      seen_[hash_of_word(first_two_letters(run))] = true;
  }
}

bool MadeUpWords::has_seen(std::string_view word) const {
  const std::string key = key_of(word);
  const bool is_unspaced =
      !key.empty() && run_kind_of(code_point_at(key, 0).value) == RunKind::unspaced;
  return seen_.find(hash_of_word(is_unspaced ? first_two_letters(key) : key)) != nullptr;
}

std::string MadeUpWords::word_for(std::string_view word, Role role) {
  constexpr int kMostAttempts = 80;
  const std::string key = key_of(word);
  std::string& made = given_[key];
  // An earlier run's word may be a real person's in this one.
  if (has_seen(made)) made.clear();
  for (int attempt = 0; made.empty() && attempt < kMostAttempts; ++attempt) {
    Dice dice(secret_, key, attempt);
    std::string candidate = made_up(word, role, dice);
    if (candidate.empty()) break;
    const std::string own_key = key_of(candidate);
    if (own_key != key && !has_seen(candidate) && taken_.insert(own_key).second)
      made = std::move(candidate);
  }
  if (made.empty()) return "";
  // "Velt" rather than the "velt" of an e-mail address or the "VELT" of a form.
  const bool is_usual = lower_case(word) != word && upper_case(word) != word;
  if (std::string& original = ledger_.words[made]; original.empty() || is_usual) original = word;
  return cased_as(word, made);
}

}  // namespace hushpage::redaction
