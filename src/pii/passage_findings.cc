#include "pii/passage_findings.h"

#include <algorithm>

namespace hushpage::pii {
namespace {

template <typename List, typename PlaceOf>
auto overlapping(List& sorted, Range place, const PlaceOf& place_of) {
  const auto first = std::ranges::upper_bound(sorted, place.begin, {},
                                              [&](const auto& one) { return place_of(one).end; });
  return std::span(first, std::find_if(first, sorted.end(), [&](const auto& one) {
                     return place_of(one).begin >= place.end;
                   }));
}

}  // namespace

PassageFindings::PassageFindings(const Passage& passage, const Tokens& tokens,
                                 std::vector<Finding>& findings)
    : passage_(passage), tokens_(tokens), findings_(findings) {
  for (const Finding& finding : findings) {
    if (finding.claim.type == TypeId::person) people_.push_back(&finding);
  }
  has_several_people_ = !people_.empty() && !are_all(people_, *people_[0]);
}

std::span<Finding> PassageFindings::within(Stretch words) const {
  if (words.empty()) return {};
  return overlapping(findings_, tokens_.original(words),
                     [](const Finding& one) { return one.claim.place; });
}

PassageFindings::People PassageFindings::people_in(Stretch words) const {
  if (words.empty()) return {};
  return overlapping(people_, tokens_.original(words),
                     [](const Finding* one) { return one->claim.place; });
}

bool PassageFindings::is_name(Stretch words) const {
  while (words.first + 1 < words.end &&
         (tokens_[words.first].is(kTitle) || tokens_[words.first].mark == '.'))
    ++words.first;
  std::size_t bytes = 0;
  for (const Finding* person : people_in(words)) bytes += person->claim.place.size();
  return bytes > 0 && 2 * bytes > tokens_.original(words).size();
}

bool PassageFindings::is_free(Stretch words) const {
  const Range place = tokens_.original(words);
  const auto later = added_.lower_bound(place.end);
  return place.overlaps(passage_.body) && within(words).empty() &&
         (later == added_.begin() || std::prev(later)->second.claim.place.end <= place.begin);
}

Finding& PassageFindings::add(Stretch words, TypeId type) {
  const Range place = tokens_.original(words);
  return added_[place.begin] = {{place, type, Basis::guess},
                                std::string(tokens_.place(words).in(tokens_.text().lower()))};
}

void PassageFindings::finish() && {
  const auto earlier = std::ssize(findings_);
  for (auto& [start, finding] : added_) findings_.push_back(std::move(finding));
  std::ranges::inplace_merge(findings_, findings_.begin() + earlier, {},
                             [](const Finding& one) { return one.claim.place.begin; });
}

bool are_all(PassageFindings::People people, const Finding& person) {
  return std::ranges::all_of(people,
                             [&](const Finding* one) { return one->identity == person.identity; });
}

}  // namespace hushpage::pii
