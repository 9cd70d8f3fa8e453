#include "pii/facts.h"

#include <algorithm>
#include <set>

#include "pii/person_name.h"
#include "pii/record_subjects.h"
#include "pii/sensitive_words.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

Stretch sentence_around(const Tokens& tokens, Stretch part) {
  constexpr std::size_t kReach = 100;
  const auto starts_sentence = [&](std::size_t i) {
    const bool follows_stop = tokens[i - 1].is_one_of(".!?") && tokens[i].gap != Gap::none &&
                              !tokens[i - 2].is(kTitle) && !is_initial(tokens, i - 2);
    return follows_stop || tokens[i].gap == Gap::paragraph || tokens[i - 1].kind == Kind::row_end;
  };
  Stretch sentence = part;
  while (part.first - sentence.first < kReach && !starts_sentence(sentence.first)) --sentence.first;
  while (sentence.end - part.end < kReach && !starts_sentence(sentence.end)) ++sentence.end;
  return sentence;
}

// In "her mother, Mrs Velt", the name may be taken for the daughter's.
bool follows_relative(const Tokens& tokens, std::size_t name) {
  std::size_t before = name - 1;
  while (tokens[before].is(kTitle) || tokens[before].is_one_of(",(") ||
         (tokens[before].mark == '.' && tokens[before - 1].is(kTitle)))
    --before;
  return tokens[before].is(kRelative);
}

class SensitiveFacts {
 public:
  SensitiveFacts(const Passage& passage, const Tokens& tokens, const Policy& policy,
                 PassageFindings& findings, RecordFacts records, bool has_kept_person)
      : passage_(passage),
        tokens_(tokens),
        policy_(policy),
        findings_(findings),
        records_(std::move(records)),
        has_kept_person_(has_kept_person) {}

  void add_all() {
    for (const auto& [value, type] : records_.sensitive_values) add_value(value, type);
    add_fields();
    for (const Claim& claim : words_.find(tokens_)) {
      const Stretch words = tokens_.covering(claim.place);
      if (!records_.labels.contains(words.first)) add(words, claim.type);
    }
  }

 private:
  void add_value(Stretch value, TypeId type) {
    if (!value.empty() && tokens_.phrase_end(value.first, kNothing) != value.end) add(value, type);
  }

  // A heading such as "Sickness" tells nothing itself.
  void add_fields() {
    SensitiveWords::Labels labels;
    std::set<std::string_view> used;
    for (std::size_t i = 0; i < passage_.fields.size(); ++i) {
      const Passage::Field& field = passage_.fields[i];
      if (field.is_label || field.label.empty()) continue;
      const TypeId type = labels[field.label].type;
      if (type == TypeId::none) continue;
      used.insert(field.label);
      add_value(tokens_.trimmed(tokens_.field(i)), type);
    }
    for (std::size_t i = 0; i < passage_.fields.size() && !used.empty(); ++i) {
      const Passage::Field& field = passage_.fields[i];
      if (field.label.empty() && used.contains(trim(field.place.in(passage_.text))))
        records_.labels.insert(tokens_.field(i).first);
    }
  }

  // The subject of its record, unless its cell has spoken of a relative.
  const Finding* owner_by_cell(Stretch part) const {
    const auto later = records_.own_cells.upper_bound(part.first);
    if (later == records_.own_cells.begin()) return nullptr;
    const auto& [cell, subject] = std::prev(later)->second;
    if (cell.end <= part.first) return nullptr;
    for (std::size_t i = std::max(cell.first, sentence_around(tokens_, part).first); i < part.end;
         ++i) {
      if (tokens_[i].is(kRelative)) return nullptr;
    }
    return subject;
  }

  // The one person of its sentence, if nothing between them could be somebody else, as in "Nuria's
  // husband has ...", "Nuria says that the cleaner has ..." or "Nuria asked about his ...".
  const Finding* owner_by_sentence(Stretch part, Stretch sentence) const {
    constexpr std::size_t kMostBetween = 6;
    const PassageFindings::People before = findings_.people_in({sentence.first, part.first});
    if (before.empty() || !are_all(findings_.people_in(sentence), *before[0])) return nullptr;
    const Stretch name = tokens_.covering(tokens_.text().from_original(before.back()->claim.place));
    if (part.first > name.end + kMostBetween || follows_relative(tokens_, name.first))
      return nullptr;
    for (std::size_t i = name.end; i < part.first; ++i) {
      const bool starts_another = tokens_[i].is(kDeterminer) && i + 2 < part.first;
      const bool may_be_another =
          findings_.has_several_people() && words_.is_pronoun(tokens_.lower(i));
      if (tokens_[i].is(kRelative | kRole) || starts_another || may_be_another) return nullptr;
    }
    return before.back();
  }

  // What may or may not be a kept person's goes, and a reviewer is asked.
  void add(Stretch part, TypeId type) {
    if (!findings_.is_free(part)) return;
    const Stretch sentence = sentence_around(tokens_, part);
    if (policy_.keeps(type) &&
        std::ranges::all_of(findings_.people_in(sentence), &Finding::is_kept))
      return;
    const Finding* owner = owner_by_cell(part);
    if (owner == nullptr) owner = owner_by_sentence(part, sentence);
    const bool is_theirs = owner != nullptr && owner->is_kept;
    Finding& finding = findings_.add(part, type);
    if (owner != nullptr) finding.about = owner->identity;
    finding.is_kept = policy_.keeps(type) || is_theirs;
    if (policy_.keeps(type) ? !is_theirs : owner == nullptr && has_kept_person_)
      finding.flag = FlagReason::sensitive;
  }

  const Passage& passage_;
  const Tokens& tokens_;
  const Policy& policy_;
  PassageFindings& findings_;
  RecordFacts records_;
  bool has_kept_person_;  // The source has named one.
  const SensitiveWords& words_ = SensitiveWords::built_in();
};

}  // namespace

void add_facts(const Passage& passage, const Tokens& tokens, const Policy& policy,
               std::vector<Finding>& findings, EarlierPassages& earlier) {
  PassageFindings all(passage, tokens, findings);
  earlier.name_kept_person =
      earlier.name_kept_person || std::ranges::any_of(all.people(), &Finding::is_kept);
  if (earlier.sole_subject && !are_all(all.people(), *earlier.sole_subject))
    earlier.sole_subject.reset();
  const bool removes_any = std::ranges::any_of(SensitiveWords::built_in().types(),
                                               [&](TypeId type) { return !policy.keeps(type); });
  if (!removes_any && all.people().empty()) return;
  RecordFacts records;
  if (removes_any || policy.follows_records())
    records = judge_records(passage, tokens, policy, all, earlier);
  const Finding* sole_subject = records.sole_subject;
  SensitiveFacts(passage, tokens, policy, all, std::move(records), earlier.name_kept_person)
      .add_all();
  if (sole_subject != nullptr) earlier.sole_subject = Finding(*sole_subject);
  std::move(all).finish();
}

}  // namespace hushpage::pii
