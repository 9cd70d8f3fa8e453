#include "pii/recognizers/spoken.h"

#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {
namespace {

constexpr std::size_t kMostTokens = 64;

bool goes_on(const Token& token) { return token.gap <= Gap::line; }

// "wren dot halloway", or "w r e n underscore 84". Counts the marks that are words.
std::size_t spoken_word_end(const Tokens& tokens, std::size_t first, std::size_t& spoken_marks) {
  const auto is_spelt = [&](std::size_t i) {
    return tokens[i].is_number() || tokens[i].is(kSpokenNumber) ||
           (tokens[i].is_word() && tokens[i].size() == 1);
  };
  std::size_t end = first;
  while (end < first + kMostTokens && tokens[end].is_alphanumeric()) {
    const Token& next = tokens[++end];
    const bool is_written_mark =
        next.is_one_of("._-") && next.gap == Gap::none && tokens[end + 1].gap == Gap::none;
    if ((next.is(kSpokenMark) || is_written_mark) && tokens[end + 1].is_alphanumeric()) {
      spoken_marks += is_written_mark ? 0 : 1;
      ++end;
    } else if (!goes_on(next) || !(next.is_number() || next.is(kSpokenNumber) ||
                                   (is_spelt(end) && is_spelt(end - 1)))) {
      break;
    }
  }
  return end;
}

bool is_at(const Tokens& tokens, std::size_t i) {
  const std::string_view word = tokens.lower(i);
  return word == "at" || word == "@" || word == "arobase" || word == "arroba";
}

// Without a label, "look at example dot org" is no address, so the part before needs a mark too,
// or the domain must be a provider's usual one.
void add_email_around(const Tokens& tokens, std::size_t at, Claims& claims) {
  constexpr std::size_t kLongestName = 12;
  std::size_t marks = 0;
  if (spoken_word_end(tokens, at + 1, marks) < at + 4 || marks == 0) return;
  for (std::size_t first = at - std::min(at, kLongestName); first < at; ++first) {
    const std::size_t end = spoken_email_end(tokens, first);
    const bool is_plain = first + 1 == at;
    if (end <= at || (is_plain && !tokens[first - 1].is(kCopula | kPlaceCue))) continue;
    claims.add(tokens.claim({first, end}, TypeId::email, is_plain ? Basis::guess : Basis::pattern));
    return;
  }
}

}  // namespace

std::size_t spoken_number_end(const Tokens& tokens, std::size_t first, std::size_t fewest) {
  std::size_t end = 0;
  std::size_t count = 0;
  for (std::size_t i = first; i < first + kMostTokens && (i == first || goes_on(tokens[i])); ++i) {
    const Token& token = tokens[i];
    const bool is_letter = token.is_word() && token.size() == 1;
    if (token.is(kSpokenNumber) || token.is_number()) {
      count += token.is_word() ? 1 : 0;
      end = i + 1;
    } else if (is_letter && !token.is(kFunction) && end == i) {
      end = i + 1;
    } else if (!is_letter && (i == first || !(token.is_one_of(",-") || token.is(kSpokenMark)))) {
      break;
    }
  }
  return count >= fewest ? end : 0;
}

std::size_t spoken_email_end(const Tokens& tokens, std::size_t first) {
  std::size_t marks = 0;
  const std::size_t at = spoken_word_end(tokens, first, marks);
  if (at == first || !is_at(tokens, at) || (at == first + 1 && tokens[first].is(kFunction)))
    return 0;
  const std::size_t end = spoken_word_end(tokens, at + 1, marks);
  return end >= at + 4 && tokens[end - 1].is_word() ? end : 0;
}

void find_spoken(const Search& search, Claims& claims) {
  // As many as a phone number has. Counting aloud is rarely that long.
  constexpr std::size_t kFewestDigits = 7;
  const Tokens& tokens = search.tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    // The domain's first word is followed by a mark.
    if (tokens[i + 2].is(kSpokenMark) && is_at(tokens, i) && tokens[i].gap != Gap::none)
      add_email_around(tokens, i, claims);
    if (!tokens[i].is(kSpokenNumber)) continue;
    if (const std::size_t end = spoken_number_end(tokens, i, kFewestDigits)) {
      claims.add(tokens.claim({i, end}, TypeId::phone, Basis::guess));
      i = end - 1;
    }
  }
}

}  // namespace hushpage::pii
