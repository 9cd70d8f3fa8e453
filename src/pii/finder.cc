#include "pii/finder.h"

#include <algorithm>

#include "base/fail.h"
#include "pii/decide.h"
#include "pii/kept_languages.h"
#include "pii/recognizers/recognizers.h"
#include "pii/records.h"
#include "pii/rules.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

std::string identity_in(const Tokens& tokens, const Claim& claim, const People& people) {
  const Stretch value = tokens.covering(claim.place);
  if (claim.type == TypeId::person) return people.identity_of(read_name(tokens, value));
  const Shape shape = Rules::built_in().shape_of(claim.type);
  if (claim.type == TypeId::secret) return std::string(claim.place.in(tokens.text().cased()));
  if (shape == Shape::word || claim.basis >= Basis::user)
    return std::string(claim.place.in(tokens.text().lower()));
  std::string identity;
  for (std::size_t i = value.first; i < value.end; ++i) {
    if (!tokens[i].is_alphanumeric()) continue;
    if (shape != Shape::code && shape != Shape::phone && !identity.empty()) identity += ' ';
    identity += tokens.lower(i);
  }
  return identity;
}

// After a title, a rule takes every capitalised word: "Dr Nuria Velt Department". Where a model
// ends the full name before an everyday word, that word goes here, but is not looked for elsewhere.
Stretch without_strays(const Tokens& tokens, Stretch name,
                       std::span<const std::size_t> detected_ends, const IsCommonWord& is_common) {
  const auto later = std::ranges::upper_bound(detected_ends, name.end);
  if (later == detected_ends.begin()) return name;
  const Stretch detected{name.first, *(later - 1)};
  const bool has_strays = !detected.empty() && detected.end < name.end &&
                          tokens[detected.end].is_word() && read_name(tokens, detected).is_full &&
                          is_common(tokens.lower(detected.end));
  return has_strays ? detected : name;
}

// `claim` is the finding's, in the folded text.
void judge(const Passage& passage, const Tokens& tokens, const Claim& claim, const KeptPeople& kept,
           const People& people, Finding& finding) {
  if (claim.basis >= Basis::user) return;
  if (claim.type != TypeId::person) {
    finding.is_kept = !kept.empty() && kept.has_value(finding.claim.place.in(passage.text),
                                                      claim.type, passage.is_from_ocr);
    return;
  }
  if (claim.basis != Basis::repeat && !kept.has_names()) return;
  const PersonName name = read_name(tokens, tokens.covering(claim.place));
  // A known word that has grown into a longer name here is not looked for as that elsewhere.
  if (claim.basis == Basis::repeat && name.is_full && !people.knows(name))
    finding.claim.is_sure = false;
  const Kinship kinship = kept.judge(name, people, passage.is_from_ocr, finding.identity);
  finding.is_kept = kinship == Kinship::kept;
  if (kinship == Kinship::doubtful) finding.flag = FlagReason::shared_name;
}

// Each part is judged as the whole name, so Imogen in one cell and Shaw in the next is not Imogen
// Tarrant.
void judge_split_name(const Passage& passage, const Tokens& tokens, const SplitName& split,
                      const KeptPeople& kept, const People& people, std::span<Finding> findings) {
  std::string identity = split.name.spelling();
  const Kinship kinship = kept.judge(split.name, people, passage.is_from_ocr, identity);
  for (const Stretch part : split.parts) {
    const Range place = tokens.original(part);
    const auto finding = std::ranges::upper_bound(
        findings, place.begin, {}, [](const Finding& one) { return one.claim.place.end; });
    if (finding == findings.end() || !finding->claim.place.overlaps(place) ||
        finding->claim.basis >= Basis::user)
      continue;
    finding->identity = identity;
    finding->is_kept = kinship == Kinship::kept;
    finding->flag =
        kinship == Kinship::doubtful ? std::optional(FlagReason::shared_name) : std::nullopt;
  }
}

}  // namespace

Finder::Finder(const Policy& policy, std::vector<std::unique_ptr<Detector>> detectors)
    : policy_(policy), detectors_(std::move(detectors)) {}

Tokens Finder::tokenize(const Passage& passage) const {
  Tokens tokens(passage.text, passage.is_table,
                [&](std::string_view type) { return policy_.find_type(type) != TypeId::none; });
  tokens.mark_fields(passage.fields);
  Rules::built_in().lexicon().annotate(tokens);
  return tokens;
}

std::vector<Detections> Finder::detect(std::span<const Passage* const> passages,
                                       const Observer& observer) const {
  std::vector<Detections> all(passages.size());
  std::vector<std::string> texts;
  std::vector<Detections*> targets;
  for (std::size_t i = 0; i < passages.size() && has_detectors(); ++i) {
    if (!has_letter_or_digit(passages[i]->text)) continue;
    texts.push_back(passages[i]->text);
    targets.push_back(&all[i]);
  }
  for (const auto& detector : detectors_) {
    const std::vector<Detections> found = batches_.run<std::string>(
        texts, concat(detector.get()), observer,
        [&](std::span<const std::string> packed, const Observer& everyone) {
          return detector->detect(packed, everyone);
        });
    for (std::size_t i = 0; i < found.size(); ++i)
      targets[i]->insert(targets[i]->end(), found[i].begin(), found[i].end());
  }
  return all;
}

std::vector<Claim> Finder::search(const Passage& passage, const Tokens& tokens,
                                  const Detections& detections, Memory& memory) const {
  const Claims claims = recognize({passage, tokens, policy_, detections});
  std::vector<Claim> found = pii::decide(tokens, policy_, claims.all());
  const Range body = tokens.text().from_original(passage.body);
  std::erase_if(found, [&](const Claim& claim) { return !claim.place.overlaps(body); });
  const IsCommonWord is_common = common_words();
  std::vector<std::size_t> detected;
  for (const Claim& claim : detections) {
    if (claim.type == TypeId::person)
      detected.push_back(tokens.covering(tokens.text().from_original(claim.place)).end);
  }
  std::ranges::sort(detected);
  for (const Claim& claim : found) {
    const bool is_found_anyway = claim.basis >= Basis::user && claim.type != TypeId::person;
    if (!claim.is_sure || is_found_anyway) continue;
    const Stretch value = tokens.covering(claim.place);
    memory.remember(
        tokens,
        claim.type == TypeId::person ? without_strays(tokens, value, detected, is_common) : value,
        claim.type, is_common);
  }
  if (policy_.follows_records()) {
    for (const SplitName& split : split_names_of(passage, tokens, found))
      memory.people.add(split.name, is_common);
  }
  return found;
}

std::vector<Finding> Finder::decide(const Passage& passage, const Tokens& tokens,
                                    std::vector<Claim> claims, const Memory& memory) const {
  Claims all(claims);
  memory.find_repeats(passage, tokens, claims, all);
  if (all.all().size() > claims.size()) {
    // Only the user can spare a value that the run is sure of.
    find_spared({passage, tokens, policy_}, all);
    claims = pii::decide(tokens, policy_, all.all());
  }
  std::vector<Finding> findings;
  findings.reserve(claims.size());
  for (const Claim& claim : claims) {
    Finding finding{claim};
    finding.claim.place = tokens.text().to_original(claim.place);
    if (!finding.claim.place.overlaps(passage.body)) continue;
    finding.identity = identity_in(tokens, claim, memory.people);
    judge(passage, tokens, claim, policy_.kept_people(), memory.people, finding);
    findings.push_back(std::move(finding));
  }
  if (policy_.follows_records()) {
    for (const SplitName& split : split_names_of(passage, tokens, claims))
      judge_split_name(passage, tokens, split, policy_.kept_people(), memory.people, findings);
  }
  return findings;
}

void Finder::introduce_kept_people(Memory& memory) const {
  for (const PersonName& name : policy_.kept_people().names())
    memory.people.add(name, common_words());
}

std::vector<Claim> Finder::find_forms(const Passage& passage) const {
  const Tokens tokens = tokenize(passage);
  std::vector<Claim> claims = standing_claims(recognize({passage, tokens, policy_}).all());
  std::erase_if(claims, [&](const Claim& claim) {
    return (claim.basis != Basis::pattern && claim.pattern == 0) || policy_.keeps(claim.type);
  });
  // Of two at one place, the one that can name its form.
  std::ranges::stable_sort(claims, {}, [](const Claim& claim) {
    return std::pair(claim.place.begin, claim.pattern == 0);
  });
  for (Claim& claim : claims) claim.place = tokens.text().to_original(claim.place);
  return claims;
}

IsCommonWord Finder::common_words() const {
  return [this](std::string_view word) {
    return std::ranges::any_of(
        detectors_, [&](const auto& detector) { return detector->is_common_word(word); });
  };
}

void Finder::remember(std::string_view value, TypeId type, Memory& memory) const {
  const Tokens tokens = tokenize({std::string(value)});
  if (tokens.size() > 0) memory.remember(tokens, {0, tokens.size()}, type, common_words());
}

void Finder::remember(std::string_view value, const std::string& type, Memory& memory) const {
  if (const TypeId id = policy_.find_type(type); id != TypeId::none) remember(value, id, memory);
}

std::string Finder::identity_of(std::string_view value, TypeId type, const Memory& memory) const {
  const Tokens tokens = tokenize({std::string(value)});
  return identity_in(tokens, {{0, tokens.text().cased().size()}, type}, memory.people);
}

bool Finder::knows_language(std::string_view language) const {
  return detectors_.empty() || std::ranges::any_of(detectors_, [&](const auto& detector) {
           return detector->knows_language(language);
         });
}

bool Finder::keeps_unknown_language(const Passage& passage, const Tokens& tokens,
                                    std::span<const Finding> findings) const {
  return has_detectors() && !std::ranges::all_of(kept_languages(passage, tokens, findings),
                                                 [&](const std::string& language) {
                                                   return knows_language(language);
                                                 });
}

}  // namespace hushpage::pii
