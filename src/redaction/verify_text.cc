#include "redaction/verify_text.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <unordered_map>

#include "base/observe.h"
#include "pii/placeholder.h"
#include "sources/verify.h"

namespace hushpage::redaction {
namespace {

// Of a longer value, only the start is looked for.
constexpr std::size_t kMostWords = 12;

// The end of the letter, digit or accent at `at`; `at` itself for any other character.
std::size_t letter_end(std::string_view text, std::size_t at) {
  const char byte = text[at];
  if ((byte & 0x80) == 0) return at + (is_ascii_letter(byte) || is_ascii_digit(byte) ? 1 : 0);
  const auto [value, end] = decode_multibyte(text, at);
  return (U_GET_GC_MASK(value) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) != 0 ? end : at;
}

// The first word at or after `at`, outside placeholders; empty if there is none.
Range next_word(std::string_view text, std::size_t at) {
  while (at < text.size() && letter_end(text, at) == at) {
    const std::size_t placeholder_end = text[at] == '[' ? pii::placeholder_at(text, at).end : 0;
    at = placeholder_end != 0 ? placeholder_end : code_point_at(text, at).end;
  }
  Range word{at, at};
  for (std::size_t end = 0;
       word.end < text.size() && (end = letter_end(text, word.end)) > word.end;)
    word.end = end;
  return word;
}

bool is_letter_before(std::string_view text, std::size_t at) {
  if (at == 0) return false;
  while (--at > 0 && is_continuation_byte(text[at])) {
  }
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
  // A mask may leave a word, such as a year.
  const bool takes_each_word = policy_[finding.type].action != pii::Operator::mask;
  const std::string_view up_to_end = text.substr(0, finding.place.end);
  Range word = next_word(up_to_end, finding.place.begin);
  Range value = word;
  std::size_t words = 0;
  for (; word.size() > 0 && words < kMostWords; word = next_word(up_to_end, word.end), ++words) {
    if (words > 0) entries_[hash_of(value.in(text))].is_continued = true;
    if (takes_each_word && is_mention(word)) ++entries_[hash_of(word.in(text))].removed;
    value.end = word.end;
  }
  if (!is_mention(value) || value.in(text).find("XX") != std::string_view::npos) return;
  Entry& entry = entries_[hash_of(value.in(text))];
  if (words > 1 || !takes_each_word) ++entry.removed;
  entry.is_value = true;
  if (finding.is_sure && word.size() == 0 && is_distinctive(value.in(text), words))
    entry.must_be_gone = true;
}

template <typename Visit>
void TextVerifier::for_each_mention(const sources::Source& source, const Visit& visit) const {
  const std::unique_ptr<sources::PartReader> reader = source.parts();
  while (const std::unique_ptr<sources::Part> part = reader->next()) {
    stop_if_cancelled(observer_);
    const Passage& passage = part->passage();
    const std::string_view text = passage.text;
    std::optional<std::vector<Range>> spared;
    const auto is_spared = [&](Range mention) {
      if (!spared) spared = spared_in(passage, policy_);
      return std::ranges::any_of(*spared, [&](Range phrase) { return phrase.overlaps(mention); });
    };
    for (Range word = next_word(text, 0); word.size() > 0 && word.begin < passage.body.end;
         word = next_word(text, word.end)) {
      for (Range mention = word; mention.begin >= passage.body.begin;) {
        const std::uint64_t hash = hash_of(mention.in(text));
        const Entry* entry = entries_.find(hash);
        if (entry == nullptr) break;
        if (entry->is_value) visit(hash, *entry, [&] { return is_spared(mention); });
        const Range more = entry->is_continued ? next_word(text, mention.end) : Range();
        if (more.size() == 0) break;
        mention.end = more.end;
      }
    }
  }
}

void TextVerifier::verify(const sources::Source& saved, const sources::Source& input) const {
  announce(observer_, {Stage::verify});
  // For each value that is left, how often the input must have it.
  std::unordered_map<std::uint64_t, std::int64_t> needed;
  try {
    for_each_mention(saved, [&](std::uint64_t hash, const Entry& entry, const auto& is_spared) {
      if (entry.must_be_gone && !is_spared())
        sources::reject("it still holds a value that was to be removed");
      ++needed.try_emplace(hash, entry.removed).first->second;
    });
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input) throw;
    sources::reject("it cannot be read again: ", error.what());
  }
  if (needed.empty()) return;
  for_each_mention(input, [&](std::uint64_t hash, const Entry&, const auto&) {
    if (const auto found = needed.find(hash); found != needed.end()) --found->second;
  });
  if (std::ranges::any_of(needed, [](const auto& value) { return value.second > 0; }))
    sources::reject("it still holds a value that was to be removed");
}

}  // namespace hushpage::redaction
