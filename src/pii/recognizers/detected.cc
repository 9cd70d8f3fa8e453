#include "pii/decide.h"
#include "pii/recognizers/dates.h"
#include "pii/recognizers/names.h"
#include "pii/recognizers/phones.h"
#include "pii/recognizers/recognizers.h"
#include "pii/rules.h"

namespace hushpage::pii {
namespace {

constexpr float kSureScore = 0.9F;
// For a name of one word that we know as another word, such as "Legal".
constexpr float kSureScoreOfListedWord = 0.99F;

// A model reads on across the spaces that part columns, and across the items of a list of people.
bool starts_another(const Tokens& tokens, std::size_t i, TypeId type, Stretch span) {
  constexpr std::size_t kWidestSpace = 2;
  const Token& token = tokens[i];
  if (token.gap == Gap::paragraph ||
      (token.gap == Gap::wide && token.begin - tokens[i - 1].end > kWidestSpace))
    return true;
  return type == TypeId::person && parts_two_names(tokens, i, span);
}

bool is_sure_name(const Tokens& tokens, Stretch name, float score) {
  // The form of a full name is a second sign.
  if (read_name(tokens, name).is_full) return true;
  return score >= (is_role_word(tokens, name.first) ? kSureScoreOfListedWord : kSureScore);
}

Stretch whole_value(const Tokens& tokens, Stretch words, const Claim& claim) {
  while (tokens.continues_chunk(words.first)) --words.first;
  words.end = tokens.chunk_end(words.end - 1);
  if (claim.type == TypeId::person) return whole_name(tokens, words, claim);
  // A model's span has at most eight words, and a number may have more.
  if (claim.type == TypeId::phone) {
    words.end = std::max(words.end, phone_end(tokens, words.first));
    if (tokens[words.first - 1].is_one_of("+(")) --words.first;
  }
  if (Rules::built_in().shape_of(claim.type) == Shape::date)
    words.end = std::max(words.end, date_end(tokens, words.first));
  return words;
}

}  // namespace

void find_detected(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  for (const Claim& detection : search.detections) {
    const Stretch span = tokens.covering(tokens.text().from_original(detection.place));
    const auto add = [&](Stretch words) {
      words = tokens.trimmed(words);
      if (words.empty() || is_masked(tokens.place(words).in(tokens.text().cased()))) return;
      // A country identifies nobody, so no policy takes it for a place.
      if (detection.type == TypeId::location &&
          tokens.phrase_end(words.first, kCountry) == words.end)
        return;
      Claim claim = detection;
      claim.is_sure = claim.score >= kSureScore;
      words = whole_value(tokens, words, claim);
      if (words.empty()) return;
      claim.place = tokens.place(words);
      if (claim.type == TypeId::person) {
        // A letter names nobody, and is often a key or an answer.
        if (words.end == words.first + 1 && is_initial(tokens, words.first) &&
            !follows_title(tokens, words.first))
          return;
        claim.is_sure = is_sure_name(tokens, words, claim.score);
      }
      claims.add(claim);
    };
    tokens.for_each_part(
        span, [&](std::size_t i) { return starts_another(tokens, i, detection.type, span); }, add);
  }
}

}  // namespace hushpage::pii
