#include "pii/hit_lists.h"

#include <algorithm>
#include <tuple>

namespace hushpage::pii {
namespace {

auto rank_of(const Claim& claim) {
  return std::tuple(claim.place.size(), claim.basis == Basis::user, claim.basis != Basis::repeat,
                    claim.score);
}

std::vector<Claim> joined(std::vector<Claim> claims) {
  sort_hits(claims);
  if (claims.size() < 2) return claims;
  std::vector<Claim> result;
  result.reserve(claims.size());
  Claim leader;
  for (const Claim& claim : claims) {
    if (result.empty() || claim.place.begin >= result.back().place.end) {
      result.push_back(leader = claim);
      continue;
    }
    const Range whole{result.back().place.begin,
                      std::max(result.back().place.end, claim.place.end)};
    if (rank_of(claim) > rank_of(leader)) leader = claim;
    result.back() = {whole, leader.type, leader.basis, leader.score};
  }
  return result;
}

}  // namespace

void sort_hits(std::vector<Claim>& claims) {
  std::ranges::sort(claims, [](const Claim& a, const Claim& b) {
    return std::tuple(a.place.begin, b.place.end, a.type, b.basis) <
           std::tuple(b.place.begin, a.place.end, b.type, a.basis);
  });
}

bool lies_within(const Claim& claim, const std::vector<Claim>& sorted) {
  const auto other = std::ranges::lower_bound(sorted, claim.place.end, {},
                                              [](const Claim& h) { return h.place.end; });
  return other != sorted.end() && other->place.begin <= claim.place.begin;
}

std::vector<Claim> split_at_cells(const Tokens& tokens, const std::vector<Claim>& claims) {
  std::vector<Claim> pieces;
  pieces.reserve(claims.size());
  for (const Claim& claim : claims) {
    const Stretch all = tokens.covering(claim.place);
    // A model reads across the spaces that part columns.
    const auto is_column_gap = [&](std::size_t i) {
      constexpr std::size_t kWidestSpace = 2;
      return claim.basis == Basis::detector &&
             (tokens[i].gap == Gap::paragraph ||
              (tokens[i].gap == Gap::wide && tokens[i].begin - tokens[i - 1].end > kWidestSpace));
    };
    for (std::size_t first = all.first, end = first; first < all.end; first = end) {
      while (end < all.end && tokens[end].kind <= Kind::mark &&
             (end == first || !is_column_gap(end)))
        ++end;
      if (first == all.first && end == all.end) {
        pieces.push_back(claim);
      } else if (const Stretch words = tokens.trimmed({first, end}); !words.empty()) {
        pieces.push_back({tokens.place(words), claim.type, claim.basis, claim.score});
      }
      end = std::max(end, first + 1);
    }
  }
  return pieces;
}

void drop_masked(const Tokens& tokens, std::vector<Claim>& claims) {
  constexpr std::ptrdiff_t kMostKept = 4;
  std::erase_if(claims, [&](const Claim& claim) {
    const std::string_view text = claim.place.in(tokens.text().cased());
    const auto is_other_letter = [](char c) {
      return c != kMaskCharacter && (is_ascii_letter(c) || (c & 0x80) != 0);
    };
    return std::ranges::none_of(text, is_other_letter) &&
           std::ranges::count(text, kMaskCharacter) > 1 &&
           std::ranges::count_if(text, is_ascii_digit) <= kMostKept;
  });
}

void drop_guesses_within(TypeId type, std::vector<Claim>& claims) {
  std::vector<Claim> shields;
  std::ranges::copy_if(claims, std::back_inserter(shields), [&](const Claim& claim) {
    return claim.type == type && claim.basis > Basis::detector;
  });
  shields = joined(std::move(shields));
  std::erase_if(claims, [&](const Claim& claim) {
    return claim.basis <= Basis::detector && lies_within(claim, shields);
  });
}

std::vector<Claim> resolve(const Tokens& tokens, const Policy& policy, std::vector<Claim> claims) {
  std::vector<Claim> spared;
  policy.never().find(tokens, Basis::user, spared);
  spared = joined(std::move(spared));
  std::erase_if(claims, [&](const Claim& claim) {
    const Stretch words = spared.empty() ? Stretch() : tokens.trimmed(tokens.covering(claim.place));
    return policy.keeps(claim.type) ||
           (!words.empty() && lies_within({tokens.place(words)}, spared));
  });
  claims = split_at_cells(tokens, claims);
  // Two claims that share a character overlap in the original text.
  for (Claim& claim : claims) claim.place.end = tokens.text().character_end(claim.place.end);
  return joined(std::move(claims));
}

}  // namespace hushpage::pii
