#include "pii/decide.h"

#include <algorithm>
#include <tuple>

namespace hushpage::pii {
namespace {

bool is_the_users(const Claim& claim) { return claim.basis >= Basis::user; }

int rank_of(const Claim& claim) {
  if (is_the_users(claim)) return claim.basis == Basis::term ? 3 : 2;
  return claim.is_sure ? 1 : 0;
}

// By start, the longer first.
void sort_by_place(std::vector<Claim>& claims) {
  std::ranges::sort(claims, [](const Claim& a, const Claim& b) {
    return std::tuple(a.place.begin, b.place.end, a.type, b.basis) <
           std::tuple(b.place.begin, a.place.end, b.type, a.basis);
  });
}

class Objections {
 public:
  explicit Objections(std::span<const Claim> claims) {
    std::ranges::copy_if(claims, std::back_inserter(list_), &Claim::objects);
    sort_by_place(list_);
    for (const Claim& objection : list_)
      reach_.push_back(std::max(reach_.empty() ? 0 : reach_.back(), objection.place.end));
  }

  bool overrule(const Claim& claim) const {
    const auto later = std::ranges::upper_bound(list_, claim.place.begin, {},
                                                [](const Claim& one) { return one.place.begin; });
    for (std::size_t i = later - list_.begin(); i > 0 && reach_[i - 1] >= claim.place.end; --i) {
      const Claim& objection = list_[i - 1];
      if (objection.basis == Basis::detector && claim.basis != Basis::detector) continue;
      if (objection.place.end >= claim.place.end && rank_of(objection) >= rank_of(claim) &&
          (objection.type == TypeId::none || objection.type == claim.type))
        return true;
    }
    return false;
  }

 private:
  std::vector<Claim> list_;
  std::vector<std::size_t> reach_;  // The furthest end of the objections up to each.
};

// What the user has named goes even if its type stays.
bool is_wanted(const Claim& claim, const Tokens& tokens, const Policy& policy) {
  return is_the_users(claim) ||
         (!policy.keeps(claim.type) && !is_masked(claim.place.in(tokens.text().cased())));
}

void add_within_fields(const Claim& claim, const Tokens& tokens, std::vector<Claim>& parts) {
  const Stretch whole = tokens.covering(claim.place);
  tokens.for_each_part(
      whole, [](std::size_t) { return false; },
      [&](Stretch part) {
        Claim piece = claim;
        if (part != whole) {
          part = tokens.trimmed(part);
          if (part.empty()) return;
          piece.place = tokens.place(part);
        }
        // Two claims that share a character overlap in the original text.
        piece.place.end = tokens.text().character_end(piece.place.end);
        parts.push_back(piece);
      });
}

std::vector<Claim> join_overlaps(std::vector<Claim> claims) {
  const auto precedence = [](const Claim& claim) {
    return std::tuple(!claim.is_vague(), claim.place.size(), is_the_users(claim),
                      claim.basis != Basis::repeat, claim.score);
  };
  sort_by_place(claims);
  std::vector<Claim> joined;
  joined.reserve(claims.size());
  Claim leader;
  for (const Claim& claim : claims) {
    if (joined.empty() || claim.place.begin >= joined.back().place.end) {
      joined.push_back(leader = claim);
      continue;
    }
    Claim& last = joined.back();
    // A rule's guess and a model's, made apart, confirm each other.
    const bool agree = claim.type == leader.type && claim.basis != leader.basis;
    if (precedence(claim) > precedence(leader)) leader = claim;
    last = {{last.place.begin, std::max(last.place.end, claim.place.end)},
            leader.type,
            leader.basis,
            leader.score,
            last.is_sure || claim.is_sure || agree};
  }
  return joined;
}

}  // namespace

bool is_masked(std::string_view text) {
  constexpr std::ptrdiff_t kMostDigitsKept = 4;
  const auto is_other_letter = [](char c) {
    return c != kMaskCharacter && (is_ascii_letter(c) || (c & 0x80) != 0);
  };
  return std::ranges::none_of(text, is_other_letter) &&
         std::ranges::count(text, kMaskCharacter) > 1 &&
         std::ranges::count_if(text, is_ascii_digit) <= kMostDigitsKept;
}

std::vector<Claim> standing_claims(std::span<const Claim> claims) {
  const Objections objections(claims);
  std::vector<Claim> standing;
  standing.reserve(claims.size());
  std::ranges::copy_if(claims, std::back_inserter(standing), [&](const Claim& claim) {
    return !claim.objects && !objections.overrule(claim);
  });
  return standing;
}

std::vector<Claim> decide(const Tokens& tokens, const Policy& policy,
                          std::span<const Claim> claims) {
  std::vector<Claim> parts;
  parts.reserve(claims.size());
  for (const Claim& claim : standing_claims(claims)) {
    if (is_wanted(claim, tokens, policy)) add_within_fields(claim, tokens, parts);
  }
  return join_overlaps(std::move(parts));
}

}  // namespace hushpage::pii
