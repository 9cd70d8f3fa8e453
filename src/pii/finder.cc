#include "pii/finder.h"

#include <algorithm>

#include "base/fail.h"
#include "pii/hit_lists.h"
#include "pii/recognizers/addresses.h"
#include "pii/recognizers/dates.h"
#include "pii/recognizers/garbled.h"
#include "pii/recognizers/names.h"
#include "pii/recognizers/phones.h"
#include "pii/rules.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

void remember_value(const Tokens& tokens, Stretch value, TypeId type, Memory& memory) {
  if (type == TypeId::person) return memory.people.add(words_of_name(tokens, value));
  // A short number recurs by chance, and an e-mail address is found by its pattern.
  constexpr std::size_t kFewestBytes = 5;
  if (type != TypeId::email && tokens.place(value).size() >= kFewestBytes)
    memory.values.add(tokens, value, type);
}

std::string identity_of(const Tokens& tokens, const Claim& claim, const Memory& memory) {
  const Stretch value = tokens.covering(claim.place);
  if (claim.type == TypeId::person) return memory.people.identity_of(words_of_name(tokens, value));
  const Shape shape = Rules::built_in().shape_of(claim.type);
  if (claim.type == TypeId::secret) return std::string(claim.place.in(tokens.text().cased()));
  if (shape == Shape::word || claim.basis == Basis::user)
    return std::string(claim.place.in(tokens.text().lower()));
  std::string identity;
  for (std::size_t i = value.first; i < value.end; ++i) {
    if (!tokens[i].is_alphanumeric()) continue;
    if (shape != Shape::code && shape != Shape::phone && !identity.empty()) identity += ' ';
    identity += tokens.lower(i);
  }
  return identity;
}

// A model that knows no tables takes headings and keys for names.
bool is_heading(const Tokens& tokens, const Passage& passage, Stretch claim) {
  const Token& first = tokens[claim.first];
  if (first.label != TypeId::none && claim.first + first.label_length >= claim.end &&
      !first.is(kOrdinary))
    return true;
  const Range place = tokens.text().to_original(tokens.place(claim));
  const auto key = std::ranges::upper_bound(
      passage.fields, place.begin, {}, [](const Passage::Field& field) { return field.place.end; });
  return key != passage.fields.end() && key->is_label && key->place.overlaps(place) &&
         key->place.in(passage.text).find(' ') == std::string_view::npos;
}

void add_detections(const Passage& passage, const Tokens& tokens, Detections found,
                    std::vector<Claim>& claims) {
  for (Claim& claim : found) claim.place = tokens.text().from_original(claim.place);
  for (Claim claim : split_at_cells(tokens, found)) {
    Stretch words = tokens.trimmed(tokens.covering(claim.place));
    if (words.empty() || is_heading(tokens, passage, words)) continue;
    if (claim.type == TypeId::location && tokens.phrase_end(words.first, kCountry) == words.end)
      continue;
    while (tokens.continues_chunk(words.first)) --words.first;
    words.end = tokens.chunk_end(words.end - 1);
    // A model's span has at most eight words, and a number may have more.
    if (claim.type == TypeId::phone)
      words.end = std::max(words.end, phone_end(tokens, words.first));
    if (claim.type == TypeId::phone && tokens[words.first - 1].is_one_of("+(")) --words.first;
    if (Rules::built_in().shape_of(claim.type) == Shape::date)
      words.end = std::max(words.end, date_end(tokens, words.first));
    claim.place = tokens.place(words);
    claims.push_back(claim);
  }
}

void grow_names(const Tokens& tokens, std::vector<Claim>& claims) {
  for (Claim& claim : claims) {
    if (claim.type != TypeId::person || claim.basis > Basis::repeat) continue;
    const Stretch name = whole_name(tokens, tokens.covering(claim.place), claim.basis);
    claim.place = name.empty() ? Range() : tokens.place(name);
  }
  std::erase_if(claims, [](const Claim& claim) { return claim.place.size() == 0; });
}

// A town stays, unless it is the field beside a street or a postcode.
void join_towns_to_addresses(std::vector<Claim>& claims) {
  constexpr std::size_t kReach = 24;
  sort_hits(claims);
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (claims[i].type != TypeId::location || claims[i].basis != Basis::label) continue;
    for (std::size_t j = i - std::min<std::size_t>(i, 4); j < std::min(i + 4, claims.size()); ++j) {
      const Range near{claims[j].place.begin - std::min(claims[j].place.begin, kReach),
                       claims[j].place.end + kReach};
      if (claims[j].type == TypeId::address && near.overlaps(claims[i].place))
        claims[i].type = TypeId::address;
    }
  }
}

}  // namespace

Finder::Finder(const Policy& policy, std::vector<std::unique_ptr<Detector>> detectors)
    : policy_(policy), detectors_(std::move(detectors)) {}

Tokens Finder::tokenize(const Passage& passage) const {
  Tokens tokens(passage.text, passage.is_table,
                [&](std::string_view type) { return policy_.find_type(type) != TypeId::none; });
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
    std::string& text = texts.emplace_back(passages[i]->text);
    std::ranges::replace(text, kCellEnd, ';');
    std::ranges::replace(text, kRowEnd, '.');
    std::ranges::replace(text, '\f', ' ');  // BERT's tokenizer would drop it, and join two words.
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
                                  Detections detections, OpenTable& table, Memory& memory) const {
  std::vector<Claim> claims;
  claims.reserve(tokens.size() / 4);
  add_detections(passage, tokens, std::move(detections), claims);
  Rules::built_in().patterns().find(tokens, claims);
  if (passage.is_from_ocr) find_garbled(tokens, policy_, claims);
  find_phones(tokens, policy_.phone_regions(), claims);
  find_labelled(tokens, claims);
  find_in_tables(tokens, passage, table, claims);
  for (const Passage::Field& field : passage.fields) {
    if (const Heading heading = read_heading(field.label)) {
      find_headed(tokens, tokens.covering(tokens.text().from_original(field.place)), heading,
                  claims);
    }
  }
  find_names(tokens, claims);
  if (!detectors_.empty()) find_in_name_columns(tokens, passage.is_table, claims);
  if (!policy_.keeps(TypeId::date)) find_dates(tokens, claims);
  drop_masked(tokens, claims);
  grow_names(tokens, claims);
  drop_guesses_within(TypeId::reference, claims);
  find_addresses(tokens, claims);
  join_towns_to_addresses(claims);
  policy_.always().find(tokens, Basis::user, claims);
  for (const UserPattern& pattern : policy_.patterns())
    pattern.find(passage.text, tokens.text(), claims);

  claims = resolve(tokens, policy_, std::move(claims));
  const Range body = tokens.text().from_original(passage.body);
  std::erase_if(claims, [&](const Claim& claim) { return !claim.place.overlaps(body); });
  for (const Claim& claim : claims) {
    const bool is_known_anyway = claim.basis == Basis::user && claim.type != TypeId::person;
    if (!is_known_anyway) remember_value(tokens, tokens.covering(claim.place), claim.type, memory);
  }
  return claims;
}

std::vector<Finding> Finder::decide(const Passage& passage, const Tokens& tokens,
                                    std::vector<Claim> claims, const Memory& memory) const {
  std::vector<Claim> repeats;
  memory.people.find(tokens, repeats);
  memory.values.find(tokens, Basis::repeat, repeats);
  if (memory.earlier_values) memory.earlier_values->find(tokens, Basis::repeat, repeats);
  // The first reading has judged where its own findings end.
  std::erase_if(repeats, [&](const Claim& repeat) { return lies_within(repeat, claims); });
  grow_names(tokens, repeats);
  claims.insert(claims.end(), repeats.begin(), repeats.end());

  std::vector<Finding> findings;
  findings.reserve(claims.size());
  for (const Claim& claim : resolve(tokens, policy_, std::move(claims))) {
    Finding finding{claim};
    finding.claim.place = tokens.text().to_original(claim.place);
    if (!finding.claim.place.overlaps(passage.body)) continue;
    finding.identity = identity_of(tokens, claim, memory);
    findings.push_back(std::move(finding));
  }
  return findings;
}

bool Finder::knows_language(std::string_view language) const {
  return detectors_.empty() || std::ranges::any_of(detectors_, [&](const auto& detector) {
           return detector->knows_language(language);
         });
}

void Finder::remember(std::string_view value, TypeId type, Memory& memory) const {
  const Tokens tokens = tokenize({std::string(value)});
  if (tokens.size() > 0) remember_value(tokens, {0, tokens.size()}, type, memory);
}

void Finder::remember(std::string_view value, const std::string& type, Memory& memory) const {
  if (const TypeId id = policy_.find_type(type); id != TypeId::none) remember(value, id, memory);
}

}  // namespace hushpage::pii
