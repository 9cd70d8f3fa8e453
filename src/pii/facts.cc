#include "pii/facts.h"

#include <algorithm>
#include <map>

#include "pii/person_name.h"
#include "pii/rules.h"
#include "pii/sensitive_words.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

using Row = std::vector<std::size_t>;  // Indices of the passage's fields.

// A list of JSON records ends each value as a row, and a table in prose has only its lines.
std::vector<Row> rows_of(const Passage& passage) {
  const bool has_cell_ends = passage.text.find(kCellEnd) != std::string::npos;
  std::vector<Row> rows;
  for (std::size_t i = 0; i < passage.fields.size(); ++i) {
    const Passage::Field& field = passage.fields[i];
    if (field.column == 0 || field.is_label) continue;
    bool is_new = rows.empty();
    if (!is_new) {
      const Range last = passage.fields[rows.back().back()].place;
      if (field.place.begin < last.end) continue;
      const std::string_view gap = Range{last.end, field.place.begin}.in(passage.text);
      const bool has_row_end = gap.find(kRowEnd) != std::string_view::npos;
      is_new = (has_row_end ? has_cell_ends : gap.find('\n') != std::string_view::npos) ||
               std::ranges::any_of(rows.back(), [&](std::size_t other) {
                 return passage.fields[other].column == field.column;
               });
    }
    (is_new ? rows.emplace_back() : rows.back()).push_back(i);
  }
  return rows;
}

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

class Facts {
 public:
  Facts(const Passage& passage, const Tokens& tokens, const Policy& policy,
        std::vector<Finding>& findings)
      : passage_(passage), tokens_(tokens), policy_(policy), findings_(findings) {
    for (const Finding& finding : findings) {
      if (finding.claim.type != TypeId::person) continue;
      people_.push_back(&finding);
      has_kept_person_ = has_kept_person_ || finding.is_kept;
    }
  }

  // Gives the new findings.
  std::vector<Finding> find() && {
    const bool removes_any =
        std::ranges::any_of(words_.types(), [&](TypeId type) { return !policy_.keeps(type); });
    if (!removes_any && people_.empty()) return {};
    if (!policy_.keeps(row_type_) || !policy_.kept_people().empty()) {
      for (const Row& row : rows_of(passage_)) judge_row(row);
    }
    for (std::size_t i = 0; i < passage_.fields.size(); ++i) {
      const Passage::Field& field = passage_.fields[i];
      if (field.is_label || field.label.empty()) continue;
      const auto [known, is_new] = types_under_.try_emplace(field.label);
      if (is_new) known->second = words_.type_under(field.label);
      const Stretch value = tokens_.trimmed(tokens_.field(i));
      if (known->second != TypeId::none && !value.empty() &&
          tokens_.phrase_end(value.first, kNothing) != value.end)
        add_sensitive(value, known->second);
    }
    for (const Claim& claim : words_.find(tokens_))
      add_sensitive(tokens_.covering(claim.place), claim.type);
    std::vector<Finding> added;
    added.reserve(added_.size());
    for (auto& [start, finding] : added_) added.push_back(std::move(finding));
    return added;
  }

 private:
  Range original(Stretch part) const { return tokens_.text().to_original(tokens_.place(part)); }

  template <typename List, typename PlaceOf>
  static auto overlapping(List& sorted, Range place, const PlaceOf& place_of) {
    const auto first = std::ranges::upper_bound(sorted, place.begin, {},
                                                [&](const auto& one) { return place_of(one).end; });
    return std::span(first, std::find_if(first, sorted.end(), [&](const auto& one) {
                       return place_of(one).begin >= place.end;
                     }));
  }
  std::span<Finding> findings_in(Range place) const {
    return overlapping(findings_, place, [](const Finding& one) { return one.claim.place; });
  }
  std::span<const Finding* const> people_in(Range place) const {
    return overlapping(people_, place, [](const Finding* one) { return one->claim.place; });
  }

  bool is_of_another(const std::string& label) {
    const auto [known, is_new] = of_another_.try_emplace(label);
    if (is_new) known->second = words_.is_of_another(label);
    return known->second;
  }

  // The first person who fills most of a cell.
  const Finding* subject_of(const Row& row) {
    for (const std::size_t index : row) {
      const Passage::Field& cell = passage_.fields[index];
      std::size_t bytes = 0;
      for (const Finding* person : people_in(cell.place)) bytes += person->claim.place.size();
      if (2 * bytes > cell.place.size() && !is_of_another(cell.label))
        return people_in(cell.place).front();
    }
    return nullptr;
  }

  void judge_row(const Row& row) {
    const Finding* subject = subject_of(row);
    if (subject == nullptr) return;
    const Range whole{passage_.fields[row.front()].place.begin,
                      passage_.fields[row.back()].place.end};
    const auto is_kept = [](const Finding* person) { return person->is_kept; };
    const bool has_kept = std::ranges::any_of(people_in(whole), is_kept);
    for (const std::size_t index : row) {
      const Passage::Field& cell = passage_.fields[index];
      // A cell that names somebody else may have that person's number too.
      const bool is_own = !is_of_another(cell.label) &&
                          std::ranges::all_of(people_in(cell.place), [&](const Finding* person) {
                            return person->identity == subject->identity;
                          });
      if (is_own) own_cells_[cell.place.begin] = {cell.place, subject};
      for (Finding& finding : findings_in(cell.place)) {
        if (!is_own || finding.claim.type == TypeId::person || finding.claim.basis >= Basis::user)
          continue;
        finding.about = subject->identity;
        finding.is_kept = finding.is_kept || subject->is_kept;
      }
      // A row that names a kept person is about them too.
      if (!has_kept && !policy_.keeps(row_type_)) add_rest_of_cell(index, *subject);
    }
  }

  // Around its findings, which must still go if a reviewer keeps the row.
  void add_rest_of_cell(std::size_t index, const Finding& subject) {
    const Stretch cell = tokens_.field(index);
    tokens_.for_each_part(
        cell,
        [&](std::size_t i) {
          return findings_in(original({i, i + 1})).empty() !=
                 findings_in(original({i - 1, i})).empty();
        },
        [&](Stretch part) {
          part = tokens_.trimmed(part);
          if (part.empty() || !is_free(original(part))) return;
          Finding& finding = add(part, row_type_);
          finding.identity = subject.identity + ':' + finding.identity;
          finding.about = subject.identity;
        });
  }

  bool is_free(Range place) const {
    const auto later = added_.lower_bound(place.end);
    return place.overlaps(passage_.body) && findings_in(place).empty() &&
           (later == added_.begin() || std::prev(later)->second.claim.place.end <= place.begin);
  }

  Finding& add(Stretch part, TypeId type) {
    const Range place = original(part);
    return added_[place.begin] = {{place, type, Basis::guess},
                                  std::string(tokens_.place(part).in(tokens_.text().lower()))};
  }

  // The subject of its row, or the one person of its sentence if nothing between them could be
  // somebody else, as in "Nuria's husband has ..." or "Nuria says that the cleaner has ...".
  const Finding* owner_of(Stretch part, std::span<const Finding* const> near) const {
    constexpr std::size_t kMostBetween = 6;
    const Range place = original(part);
    if (const auto later = own_cells_.upper_bound(place.begin); later != own_cells_.begin()) {
      const auto& [cell, subject] = std::prev(later)->second;
      if (cell.overlaps(place)) return subject;
    }
    const std::span before =
        people_in({near.empty() ? 0 : near[0]->claim.place.begin, place.begin});
    if (near.empty() || before.empty() || std::ranges::any_of(near, [&](const Finding* person) {
          return person->identity != near[0]->identity;
        }))
      return nullptr;
    for (std::size_t i = part.first - 1;
         original({i, i + 1}).begin >= before.back()->claim.place.end; --i) {
      const bool starts_another = tokens_[i].is(kDeterminer) && i + 2 < part.first;
      if (part.first - i > kMostBetween || tokens_[i].is(kRelative | kRole) || starts_another)
        return nullptr;
    }
    return before.back();
  }

  // What may or may not be a kept person's goes, and a reviewer is asked.
  void add_sensitive(Stretch part, TypeId type) {
    const Range place = original(part);
    if (!is_free(place)) return;
    const std::span near = people_in(original(sentence_around(tokens_, part)));
    const bool is_beside_removed =
        std::ranges::any_of(near, [](const Finding* person) { return !person->is_kept; });
    if (policy_.keeps(type) && !is_beside_removed) return;
    const Finding* owner = owner_of(part, near);
    const bool is_theirs = owner != nullptr && owner->is_kept;
    Finding& finding = add(part, type);
    if (owner != nullptr) finding.about = owner->identity;
    finding.is_kept = policy_.keeps(type) || is_theirs;
    if (policy_.keeps(type) ? !is_theirs : owner == nullptr && has_kept_person_)
      finding.flag = FlagReason::sensitive;
  }

  const Passage& passage_;
  const Tokens& tokens_;
  const Policy& policy_;
  std::vector<Finding>& findings_;
  const SensitiveWords& words_ = SensitiveWords::built_in();
  const TypeId row_type_ = policy_.find_type("row");
  std::vector<const Finding*> people_;
  bool has_kept_person_ = false;
  // By their starts, the cells that are about their row's subject.
  std::map<std::size_t, std::pair<Range, const Finding*>> own_cells_;
  std::map<std::size_t, Finding> added_;  // By their starts.
  std::map<std::string_view, TypeId> types_under_;
  std::map<std::string_view, bool> of_another_;
};

}  // namespace

void add_facts(const Passage& passage, const Tokens& tokens, const Policy& policy,
               std::vector<Finding>& findings) {
  std::vector<Finding> added = Facts(passage, tokens, policy, findings).find();
  const auto earlier = std::ssize(findings);
  std::ranges::move(added, std::back_inserter(findings));
  std::ranges::inplace_merge(findings, findings.begin() + earlier, {},
                             [](const Finding& one) { return one.claim.place.begin; });
}

}  // namespace hushpage::pii
