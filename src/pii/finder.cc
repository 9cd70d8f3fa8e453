#include "pii/finder.h"

#include <algorithm>

#include "base/fail.h"
#include "pii/addresses.h"
#include "pii/dates.h"
#include "pii/garbled.h"
#include "pii/hit_lists.h"
#include "pii/names.h"
#include "pii/phones.h"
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

std::string identity_of(const Tokens& tokens, const Hit& hit, const Memory& memory) {
  const Stretch value = tokens.covering(hit.place);
  if (hit.type == TypeId::person) return memory.people.identity_of(words_of_name(tokens, value));
  const Shape shape = Rules::built_in().shape_of(hit.type);
  if (hit.type == TypeId::secret) return std::string(hit.place.in(tokens.text().cased()));
  if (shape == Shape::word || hit.source == Source::user)
    return std::string(hit.place.in(tokens.text().lower()));
  std::string identity;
  for (std::size_t i = value.first; i < value.end; ++i) {
    if (!tokens[i].is_alphanumeric()) continue;
    if (shape != Shape::code && shape != Shape::phone && !identity.empty()) identity += ' ';
    identity += tokens.lower(i);
  }
  return identity;
}

// A model that knows no tables takes headings and keys for names.
bool is_heading(const Tokens& tokens, const Passage& passage, Stretch hit) {
  const Token& first = tokens[hit.first];
  if (first.label != TypeId::none && hit.first + first.label_length >= hit.end &&
      !first.is(kOrdinary))
    return true;
  const Range place = tokens.text().to_original(tokens.place(hit));
  const auto key = std::ranges::upper_bound(passage.keys, place.begin, {}, &Range::end);
  return key != passage.keys.end() && key->overlaps(place) &&
         key->in(passage.text).find(' ') == std::string_view::npos;
}

void add_detections(const Passage& passage, const Tokens& tokens, Detections found,
                    std::vector<Hit>& hits) {
  for (Hit& hit : found) hit.place = tokens.text().from_original(hit.place);
  for (Hit hit : split_at_cells(tokens, found)) {
    Stretch words = tokens.trimmed(tokens.covering(hit.place));
    if (words.empty() || is_heading(tokens, passage, words)) continue;
    if (hit.type == TypeId::location && tokens.phrase_end(words.first, kCountry) == words.end)
      continue;
    while (tokens.continues_chunk(words.first)) --words.first;
    words.end = tokens.chunk_end(words.end - 1);
    // A model's span has at most eight words, and a number may have more.
    if (hit.type == TypeId::phone) words.end = std::max(words.end, phone_end(tokens, words.first));
    if (hit.type == TypeId::phone && tokens[words.first - 1].is_one_of("+(")) --words.first;
    if (Rules::built_in().shape_of(hit.type) == Shape::date)
      words.end = std::max(words.end, date_end(tokens, words.first));
    hit.place = tokens.place(words);
    hits.push_back(hit);
  }
}

void grow_names(const Tokens& tokens, std::vector<Hit>& hits) {
  for (Hit& hit : hits) {
    if (hit.type != TypeId::person || hit.source > Source::repeat) continue;
    const Stretch name = whole_name(tokens, tokens.covering(hit.place), hit.source);
    hit.place = name.empty() ? Range() : tokens.place(name);
  }
  std::erase_if(hits, [](const Hit& hit) { return hit.place.size() == 0; });
}

// A town stays, unless it is the field beside a street or a postcode.
void join_towns_to_addresses(std::vector<Hit>& hits) {
  constexpr std::size_t kReach = 24;
  sort_hits(hits);
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (hits[i].type != TypeId::location || hits[i].source != Source::label) continue;
    for (std::size_t j = i - std::min<std::size_t>(i, 4); j < std::min(i + 4, hits.size()); ++j) {
      const Range near{hits[j].place.begin - std::min(hits[j].place.begin, kReach),
                       hits[j].place.end + kReach};
      if (hits[j].type == TypeId::address && near.overlaps(hits[i].place))
        hits[i].type = TypeId::address;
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

std::vector<Hit> Finder::search(const Passage& passage, const Tokens& tokens, Detections detections,
                                OpenTable& table, Memory& memory) const {
  std::vector<Hit> hits;
  hits.reserve(tokens.size() / 4);
  add_detections(passage, tokens, std::move(detections), hits);
  Rules::built_in().patterns().find(tokens, hits);
  if (passage.is_from_ocr) find_garbled(tokens, policy_, hits);
  find_phones(tokens, policy_.phone_regions(), hits);
  find_labelled(tokens, hits);
  find_in_tables(tokens, passage, table, hits);
  for (const Passage::Headed& headed : passage.headed) {
    if (const Heading heading = read_heading(headed.heading)) {
      find_headed(tokens, tokens.covering(tokens.text().from_original(headed.value)), heading,
                  hits);
    }
  }
  find_names(tokens, hits);
  if (!detectors_.empty()) find_in_name_columns(tokens, passage.is_table, hits);
  if (!policy_.keeps(TypeId::date)) find_dates(tokens, hits);
  drop_masked(tokens, hits);
  grow_names(tokens, hits);
  drop_guesses_within(TypeId::reference, hits);
  find_addresses(tokens, hits);
  join_towns_to_addresses(hits);
  policy_.always().find(tokens, Source::user, hits);
  for (const UserPattern& pattern : policy_.patterns())
    pattern.find(passage.text, tokens.text(), hits);

  hits = resolve(tokens, policy_, std::move(hits));
  const Range body = tokens.text().from_original(passage.body);
  std::erase_if(hits, [&](const Hit& hit) { return !hit.place.overlaps(body); });
  for (const Hit& hit : hits) {
    const bool is_known_anyway = hit.source == Source::user && hit.type != TypeId::person;
    if (!is_known_anyway) remember_value(tokens, tokens.covering(hit.place), hit.type, memory);
  }
  return hits;
}

std::vector<Finding> Finder::settle(const Passage& passage, const Tokens& tokens,
                                    std::vector<Hit> hits, const Memory& memory) const {
  std::vector<Hit> repeats;
  memory.people.find(tokens, repeats);
  memory.values.find(tokens, Source::repeat, repeats);
  if (memory.earlier_values) memory.earlier_values->find(tokens, Source::repeat, repeats);
  // The first reading has judged where its own findings end.
  std::erase_if(repeats, [&](const Hit& repeat) { return lies_within(repeat, hits); });
  grow_names(tokens, repeats);
  hits.insert(hits.end(), repeats.begin(), repeats.end());

  std::vector<Finding> findings;
  findings.reserve(hits.size());
  for (const Hit& hit : resolve(tokens, policy_, std::move(hits))) {
    Finding finding{hit};
    finding.hit.place = tokens.text().to_original(hit.place);
    if (!finding.hit.place.overlaps(passage.body)) continue;
    finding.identity = identity_of(tokens, hit, memory);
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
