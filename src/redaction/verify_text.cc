#include "redaction/verify_text.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/observe.h"
#include "pii/placeholder.h"
#include "sources/verify.h"

namespace hushpage::redaction {
namespace {

// Of a longer value, only the start is looked for.
constexpr std::size_t kMostWords = 12;

enum class Byte : std::uint8_t { other, letter, bracket, multibyte };

constexpr std::array<Byte, 256> kBytes = [] {
  std::array<Byte, 256> bytes{};
  for (std::size_t c = 0; c < bytes.size(); ++c) {
    if ((c >= '0' && c <= '9') || ((c | 0x20U) >= 'a' && (c | 0x20U) <= 'z'))
      bytes[c] = Byte::letter;
    if (c >= 0x80) bytes[c] = Byte::multibyte;
  }
  bytes['['] = Byte::bracket;
  return bytes;
}();

Byte byte_at(std::string_view text, std::size_t at) {
  return at < text.size() ? kBytes[static_cast<unsigned char>(text[at])] : Byte::other;
}

// The end of the letter, digit or accent at `at`; `at` itself for any other character.
std::size_t letter_end(std::string_view text, std::size_t at) {
  if (byte_at(text, at) != Byte::multibyte) return at + (byte_at(text, at) == Byte::letter ? 1 : 0);
  const auto [value, end] = decode_multibyte(text, at);
  return (U_GET_GC_MASK(value) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) != 0 ? end : at;
}

// Past the placeholder or the one character at `at`.
std::size_t past_mark(std::string_view text, std::size_t at) {
  const std::size_t placeholder_end = text[at] == '[' ? pii::placeholder_at(text, at).end : 0;
  return placeholder_end != 0 ? placeholder_end : code_point_at(text, at).end;
}

// The first word at or after `at`, outside placeholders; empty if there is none.
Range next_word(std::string_view text, std::size_t at) {
  while (at < text.size() && byte_at(text, at) != Byte::letter) {
    if (byte_at(text, at) == Byte::other) {
      ++at;
    } else if (letter_end(text, at) == at) {
      at = past_mark(text, at);
    } else {
      break;
    }
  }
  for (std::size_t end = at;; end = letter_end(text, end)) {
    while (byte_at(text, end) == Byte::letter) ++end;
    if (byte_at(text, end) != Byte::multibyte || letter_end(text, end) == end) return {at, end};
  }
}

std::uint16_t sketch_of(std::string_view text, Range word) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  return static_cast<std::uint16_t>(byte(word.begin) * 521 + byte(word.end - 1) * 31 +
                                    word.size() * 8191);
}

bool is_letter_before(std::string_view text, std::size_t at) {
  if (at == 0) return false;
  --at;
  while (at > 0 && is_continuation_byte(text[at])) --at;
  return letter_end(text, at) > at;
}

std::uint64_t hash_of(std::string_view words) { return std::hash<std::string_view>()(words); }

// Whether ordinary text could not hold it by chance, as it can a single word or a bare number.
bool is_distinctive(std::string_view value, std::size_t words) {
  constexpr std::size_t kFewestBytes = 8;
  constexpr std::ptrdiff_t kFewestDigits = 7;
  const bool has_letters = std::ranges::any_of(
      value, [](char byte) { return is_ascii_letter(byte) || (byte & 0x80) != 0; });
  if (value.size() < kFewestBytes) return false;
  return has_letters ? words > 1 || std::ranges::any_of(value, is_ascii_digit)
                     : words > 2 && std::ranges::count_if(value, is_ascii_digit) >= kFewestDigits;
}

// The places of the phrases that the policy keeps.
std::vector<Range> spared_in(const Passage& passage, const pii::Policy& policy) {
  const pii::Tokens tokens(passage.text);
  std::vector<pii::Claim> claims;
  policy.never().find(tokens, pii::Basis::user, claims);
  std::vector<Range> places;
  places.reserve(claims.size());
  for (const pii::Claim& claim : claims) places.push_back(tokens.text().to_original(claim.place));
  return places;
}

}  // namespace

void TextVerifier::expect_gone(const Passage& passage, const sources::Finding& finding) {
  // A shorter value could be a part of what replaces another.
  constexpr std::size_t kFewestBytes = 3;
  const std::string_view text = passage.text;
  // Whether `for_each_mention` would come upon it in this passage.
  const auto is_mention = [&](Range place) {
    return place.size() >= kFewestBytes && place.begin >= passage.body.begin &&
           place.begin < passage.body.end && !is_letter_before(text, place.begin) &&
           (place.end == text.size() || letter_end(text, place.end) == place.end);
  };
  // A word of a name may also be a value by itself. A mask may leave it, though.
  const bool counts_words =
      finding.type == pii::TypeId::person && policy_[finding.type].action != pii::Operator::mask;
  const std::string_view up_to_end = text.substr(0, finding.place.end);
  const Range first = next_word(up_to_end, finding.place.begin);
  Range value = first;
  Range word = first;
  std::size_t words = 0;
  for (; word.size() > 0 && words < kMostWords; word = next_word(up_to_end, word.end), ++words) {
    if (counts_words && is_mention(word)) ++entries_[hash_of(word.in(text))].removed;
    value.end = word.end;
  }
  if (!is_mention(value) || value.in(text).find("XX") != std::string_view::npos) return;
  first_words_[sketch_of(text, first)] = true;
  entries_[hash_of(first.in(text))].lengths |= 1U << (words - 1);
  Entry& entry = entries_[hash_of(value.in(text))];
  if (words > 1 || !counts_words) ++entry.removed;
  entry.is_value = true;
  entry.is_first_hand = entry.is_first_hand || finding.rule != sources::Rule::repeat;
  if (finding.is_sure && word.size() == 0 && !entry.must_be_gone)
    entry.must_be_gone = is_distinctive(value.in(text), words);
}

template <typename Visit>
void TextVerifier::for_each_value_at(std::string_view text, Range word, const Visit& visit) const {
  const Entry* first = entries_.find(hash_of(word.in(text)));
  Range mention = word;
  for (unsigned lengths = first != nullptr ? first->lengths : 0; lengths != 0 && word.size() > 0;
       lengths >>= 1U) {
    mention.end = word.end;
    if ((lengths & 1U) != 0) {
      const std::uint64_t hash = hash_of(mention.in(text));
      if (const Entry* entry = entries_.find(hash); entry != nullptr && entry->is_value)
        visit(mention, hash, *entry);
    }
    word = next_word(text, word.end);
  }
}

template <typename Visit>
void TextVerifier::for_each_mention(const sources::Parts& source, const Visit& visit) const {
  const std::unique_ptr<sources::PartReader> reader = source.parts();
  while (const std::unique_ptr<sources::Part> part = reader->next()) {
    stop_if_cancelled(observer_);
    if (part->is_on_page) continue;
    const Passage& passage = part->passage();
    const std::string_view text = passage.text;
    std::optional<std::vector<Range>> spared;
    const auto visit_mention = [&](Range mention, std::uint64_t hash, const Entry& entry) {
      visit(hash, entry, part->kind, [&] {
        if (!spared) spared = spared_in(passage, policy_);
        return std::ranges::any_of(*spared, [&](Range phrase) { return phrase.overlaps(mention); });
      });
    };
    for (Range word = next_word(text, 0); word.size() > 0 && word.begin < passage.body.end;
         word = next_word(text, word.end)) {
      if (first_words_[sketch_of(text, word)] && word.begin >= passage.body.begin)
        for_each_value_at(text, word, visit_mention);
    }
  }
}

HashTable<bool> TextVerifier::values_within(const std::set<std::string>& texts) const {
  HashTable<bool> values;
  for (const std::string& text : texts) {
    for (Range word = next_word(text, 0); word.size() > 0; word = next_word(text, word.end))
      for_each_value_at(text, word,
                        [&](Range, std::uint64_t hash, const Entry&) { values[hash] = true; });
  }
  return values;
}

void TextVerifier::verify(const sources::Parts& saved, const sources::Parts& input) const {
  announce(observer_, {Stage::verify});
  const HashTable<bool> made_up = values_within(stand_ins_);
  const HashTable<bool> kept = values_within(kept_);
  // For each value that is left, how often the input must have it.
  std::unordered_map<std::uint64_t, std::int64_t> needed;
  try {
    for_each_mention(saved, [&](std::uint64_t hash, const Entry& entry, sources::Part::Kind kind,
                                const auto& is_spared) {
      if (made_up.find(hash) != nullptr) return;
      // After "Owen Black", a text loses "Arial Black" too, but the name of that font stays.
      const bool holds_here = kind == sources::Part::Kind::text || entry.is_first_hand;
      if (entry.must_be_gone && holds_here && kept.find(hash) == nullptr && !is_spared())
        sources::reject("it still holds a value that was to be removed");
      // Raw text says again what other parts have said, and has the format's own words.
      if (kind != sources::Part::Kind::raw) ++needed.try_emplace(hash, entry.removed).first->second;
    });
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input) throw;
    sources::reject("it cannot be read again: ", error.what());
  }
  if (needed.empty()) return;
  for_each_mention(input, [&](std::uint64_t hash, const Entry&, sources::Part::Kind, const auto&) {
    if (const auto found = needed.find(hash); found != needed.end()) --found->second;
  });
  if (std::ranges::any_of(needed, [](const auto& value) { return value.second > 0; }))
    sources::reject("it still holds a value that was to be removed");
}

}  // namespace hushpage::redaction
