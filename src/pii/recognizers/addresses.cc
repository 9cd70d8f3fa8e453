// Countries order an address differently, so there is no grammar here. A block is read as parts
// (between commas and line ends) of names and short numbers, and is an address if its parts hold
// enough evidence: a street word, a house number, a flat, a postcode, a town, a cue before it.

#include <algorithm>

#include "pii/decide.h"
#include "pii/recognizers/address_parts.h"
#include "pii/recognizers/names.h"
#include "pii/recognizers/postcodes.h"
#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {
namespace {

constexpr int kEnough = 3;
constexpr std::size_t kMostParts = 8;

class Block {
 public:
  Block(const AddressParts& reader, const Part& head) : tokens_(reader.tokens()) {
    parts_.push_back(head);
    for (std::size_t next = reader.next_start(head); next != 0 && parts_.size() < kMostParts;) {
      const Part part = reader.read(next);
      if (!takes(part)) break;
      parts_.push_back(part);
      next = reader.next_start(part);
    }
  }

  Stretch stretch() const { return {parts_.front().tokens.first, parts_.back().tokens.end}; }

  bool is_address() const {
    const std::size_t streets = count([](const Part& part) { return part.street > 0; });
    const bool has_number = any([](const Part& part) { return part.numbers > 0; });
    if (any([](const Part& part) { return part.is_given; })) return true;
    return (has_number || streets > 1 || (streets > 0 && cue() > 0)) &&
           evidence() + cue() >= kEnough;
  }

 private:
  template <typename Test>
  std::size_t count(const Test& test) const {
    return std::ranges::count_if(parts_, test);
  }
  template <typename Test>
  bool any(const Test& test) const {
    return std::ranges::any_of(parts_, test);
  }

  bool takes(const Part& part) const {
    if (part.tokens.empty()) return false;
    const Part& last = parts_.back();
    const bool has_postcode = std::any_of(parts_.begin() + 1, parts_.end(), [](const Part& p) {
      return p.postcode > 0 && p.street == 0;
    });
    const bool is_telling = part.is_given || part.postcode > 0 || part.is_country || part.unit > 0;
    const Gap gap = tokens_[part.tokens.first].gap;

    // After the postcode come at most its town and the country.
    if (has_postcode)
      return part.is_country || part.unit > 1 ||
             (last.words == 0 && part.numbers == 0 && part.is_whole);
    // An export writes "null" for a missing state.
    if (tokens_[part.tokens.first].is(kNothing)) return part.is_whole || is_telling;
    if (gap == Gap::paragraph) return is_telling && part.is_whole;
    // A sentence may go on after a comma, but a new line must belong wholly to the address.
    if (!part.is_whole && gap == Gap::line) return is_telling || part.is_place;
    if (!part.is_whole && !tokens_[part.tokens.first].is_capitalised())
      return is_telling || part.street > 0;
    if (part.words == 0 && !is_telling && !last.is_bare_number()) return false;
    const auto is_plain = [](const Part& p) {
      return p.numbers == 0 && p.street == 0 && !p.is_country;
    };
    return !is_plain(part) || count(is_plain) < 3;
  }

  int cue() const {
    std::size_t first = stretch().first;
    if (tokens_.follows(first, kCrossing)) return 2;
    if (tokens_[first - 1].is(kFunction) && !tokens_[first - 1].is(kPlaceCue) &&
        !tokens_.follows(first, kAddressCue))
      --first;
    for (std::size_t marks = 0; marks < 2 && tokens_[first - 1].kind == Kind::mark; ++marks)
      --first;
    if (tokens_.follows(first, kAddressCue)) return 2;
    // The word "address", a little earlier.
    constexpr std::size_t kReach = 8;
    for (std::size_t i = first; i + kReach > first && !tokens_[i - 1].is_boundary(); --i) {
      if (tokens_[i - 1].label == TypeId::address && tokens_[i - 2].label == TypeId::none &&
          tokens_[i - 1].reach == Reach::anywhere)
        return 2;
      if (tokens_[i - 1].kind == Kind::placeholder || tokens_[i - 1].mark == '.') break;
    }
    return tokens_.follows(first, kPlaceCue) ? 1 : 0;
  }

  int evidence() const {
    int street = 0;
    int unit = 0;
    int postcode = 0;
    for (const Part& part : parts_) {
      street = std::max(street, part.street);
      unit = std::max(unit, part.unit);
      const bool stands_apart = &part != &parts_.front() || part.postcode > 1;
      if (stands_apart) postcode = std::max(postcode, part.postcode);
    }
    const int places = (any([](const Part& p) { return p.is_place && !p.is_country; }) ? 1 : 0) +
                       (any([](const Part& p) { return p.is_country; }) ? 1 : 0);
    const Part& head = parts_.front();
    const bool has_house =
        head.has_house || (parts_.size() > 1 && (parts_[1].has_house || head.is_bare_number()) &&
                           parts_[1].street > 0);
    const bool is_likely_order = head.street == 1 && head.number_leads;
    if (street == 0 && unit < 2 && !has_house && postcode < 2) return 0;
    if (street == 0 && unit == 1 && parts_.size() == 1) return 0;  // "Room 12", "lot 48213".
    return street + unit + postcode + places + (has_house ? 1 : 0) + (is_likely_order ? 1 : 0) +
           (count([](const Part& p) { return p.street > 1; }) > 1 ? 1 : 0);
  }

  const Tokens& tokens_;
  std::vector<Part> parts_;
};

// The line above an address, if it is just a name.
void add_addressee(const AddressParts& reader, std::size_t address, Claims& claims) {
  constexpr std::size_t kMostTokens = 8;
  const Tokens& tokens = reader.tokens();
  if (!tokens[address].starts_line() || tokens[address - 1].is_boundary()) return;
  Stretch line{address - 1, address};
  while (!tokens[line.first].starts_line() && line.first + kMostTokens > address) --line.first;
  if (tokens[line.first].starts_line() && line.end >= line.first + 2 &&
      name_end(tokens, line.first, false) == address && !reader.is_organization(line) &&
      !tokens[address - 1].is(kBuilding))
    claims.add(tokens.claim(line, TypeId::person, Basis::guess));
}

// A town stays, unless it is the field beside a street or a postcode.
void add_towns_beside_addresses(std::vector<Claim> known, Claims& claims) {
  constexpr std::size_t kReach = 24;
  constexpr std::size_t kNeighbours = 4;
  std::erase_if(known, [](const Claim& claim) {
    return claim.type != TypeId::address &&
           (claim.type != TypeId::location || claim.basis != Basis::label);
  });
  std::ranges::sort(known, {}, [](const Claim& claim) { return claim.place.begin; });
  for (std::size_t i = 0; i < known.size(); ++i) {
    Claim& town = known[i];
    const Range near{town.place.begin - std::min(town.place.begin, kReach),
                     town.place.end + kReach};
    for (std::size_t j = i - std::min(i, kNeighbours);
         j < std::min(i + kNeighbours, known.size()) && town.type != TypeId::address; ++j) {
      if (known[j].type != TypeId::address || !near.overlaps(known[j].place)) continue;
      town.type = TypeId::address;
      town.is_sure = false;  // Elsewhere, the town's name says nothing of anybody.
      claims.add(town);
    }
  }
}

}  // namespace

void find_addresses(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  std::vector<Claim> known = standing_claims(claims.all());
  const AddressParts reader(tokens, known);
  const auto add = [&](Stretch address) {
    claims.add(known.emplace_back(tokens.claim(address, TypeId::address, Basis::pattern)));
    add_addressee(reader, address.first, claims);
  };
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_number() && tokens[i].letters != Letters::upper) continue;
    if (const Stretch address = address_around_postcode(reader, i); !address.empty()) {
      add(address);
      i = address.end - 1;
    }
  }
  for (std::size_t i = 0, taken = 0; i < tokens.size(); ++i) {
    if (!reader.is_anchor(i)) continue;
    Part head;
    for (std::size_t start = reader.start_before(i, taken); start <= i && head.tokens.end <= i;
         ++start) {
      if (tokens[start].is_alphanumeric()) head = reader.read(start);
    }
    if (head.tokens.end <= i) continue;
    const Block block(reader, head);
    if (!block.is_address()) continue;
    const Stretch address = reader.with_surroundings(block.stretch(), taken);
    add(address);
    taken = address.end;
    i = taken - 1;
  }
  add_towns_beside_addresses(std::move(known), claims);
}

}  // namespace hushpage::pii
