#include "pii/recognizers/address_parts.h"

#include <algorithm>

#include "pii/recognizers/dates.h"
#include "pii/recognizers/postcodes.h"

namespace hushpage::pii {
namespace {

constexpr std::size_t kMostWordsOfAPlace = 8;

}  // namespace

AddressParts::AddressParts(const Tokens& tokens, const std::vector<Claim>& claims)
    : tokens_(tokens), flags_(tokens.size()) {
  for (const Claim& claim : claims) {
    Flag flag = kOtherValue;
    if (claim.type == TypeId::address) flag = kGiven;
    if (claim.type == TypeId::location) flag = kPlace;
    if (claim.type == TypeId::person) flag = kPerson;
    // A rare name can look like a firm's.
    if (claim.type == TypeId::organization && claim.is_sure) flag = kOrganization;
    if (flag == kOtherValue && claim.basis <= Basis::detector) continue;
    const Stretch covered = tokens.covering(claim.place);
    for (std::size_t i = covered.first; i < covered.end; ++i) flags_[i] |= flag;
  }
  flag_uncased_lines();
}

void AddressParts::flag_uncased_lines() {
  for (std::size_t first = 0, end = 1; first < tokens_.size(); first = end++) {
    bool has_capital = tokens_[first].is_capitalised();
    for (; !tokens_[end].starts_line() && !tokens_[end].is_boundary(); ++end) {
      has_capital = has_capital || tokens_[end].is_capitalised();
    }
    // A line of wrapped prose may lack capitals by chance, but then so must its neighbours.
    constexpr std::size_t kReach = 40;
    for (std::size_t i = 1; i <= kReach && !has_capital; ++i) {
      has_capital = tokens_[first - i].is_capitalised() || tokens_[end - 1 + i].is_capitalised();
    }
    for (std::size_t i = first; i < end && !has_capital; ++i) flags_[i] |= kUncased;
  }
}

bool AddressParts::is_name(std::size_t i) const {
  const Token& token = tokens_[i];
  if (!token.is_word() || token.is_ideograph || has(i, kOtherValue) ||
      token.is(kNumbered | kGreeting | kClosing | kCompany))
    return false;
  if (token.label != TypeId::none && tokens_[i + token.label_length].mark == ':') return false;
  if (token.is(kMonth) && date_end(tokens_, i) != 0) return false;
  // A state's code can spell a function word: "Portland, OR 97201".
  if (token.is(kFunction) && !token.is(kOrdinary | kParticle)) {
    return token.is_capitalised() &&
           ((token.letters == Letters::upper && token.size() == 2) || tokens_[i - 1].is_number() ||
            tokens_[i - 1].is(kStreetBefore));
  }
  return token.is_capitalised() ||
         (!token.is(kFunction) && (token.is_caseless() || has(i, kUncased)));
}

bool AddressParts::is_short_number(std::size_t i) const {
  constexpr std::size_t kLongest = 6;
  const auto is_fraction_mark = [&](std::size_t mark) {
    return tokens_[mark].is_one_of(".,:") && tokens_[mark].gap == Gap::none &&
           tokens_[mark - 1].is_number() && tokens_[mark + 1].is_number() &&
           tokens_[mark + 1].gap == Gap::none && tokens_[mark + 1].size() <= 3;
  };
  return tokens_[i].is_number() && tokens_[i].size() <= kLongest && !has(i, kOtherValue) &&
         !is_fraction_mark(i - 1) && !is_fraction_mark(i + 1) && !tokens_[i + 1].is_one_of("%") &&
         !tokens_[i - 1].is_one_of("$") && !tokens_[i - 1].is(kNumbered) &&
         date_end(tokens_, i) == 0;
}

// Only the forms that hardly anything else has: the plain ones, and the Dutch "1015 CJ Amsterdam".
std::size_t AddressParts::postcode_end(std::size_t i) const {
  if (tokens_[i].is_number() && tokens_[i + 1].letters != Letters::upper) return 0;
  const Postcode postcode = postcode_at(tokens_, i);
  const bool is_dutch = postcode.end == i + 2 && tokens_[i].is_number() && !tokens_.is_year(i) &&
                        is_name(postcode.end);
  return postcode.is_plain || is_dutch ? postcode.end : 0;
}

// "Apt. 5", "Flat B", "P.O. Box 12", "Suite #200".
std::size_t AddressParts::unit_end(std::size_t i) const {
  std::size_t number = tokens_.phrase_end(i, kUnit | kUnitMaybe);
  if (number == 0) return 0;
  for (const std::size_t last = number + 2; number < last && tokens_[number].is_one_of(".#:");)
    ++number;
  const Token& token = tokens_[number];
  const bool is_letter =
      token.letters == Letters::upper && token.size() == 1 && !token.is(kFunction);
  const bool is_designation =
      (token.is_number() && !tokens_[number + 1].is_one_of("%")) || is_letter || token.is(kOrdinal);
  return is_designation && token.gap <= Gap::line ? tokens_.chunk_end(number) : 0;
}

bool AddressParts::is_anchor(std::size_t i) const {
  const Token& token = tokens_[i];
  if (has(i, kGiven)) return token.is_alphanumeric();
  if (token.is_word())
    return token.is(kStreetWord) ||
           (tokens_.phrase_end(i, kUnit | kUnitMaybe) != 0 && unit_end(i) != 0) ||
           (token.letters == Letters::upper && postcode_end(i) != 0);
  // Without a name beside it, it is one of a table's many numbers.
  const bool is_named =
      token.is_number() && (is_name(i - 1) || is_name(i + 1) || is_name(i + 2) ||
                            tokens_[i + 1].is(kStreetWord) || tokens_[i + 2].is(kStreetWord) ||
                            (tokens_[i + 1].is_number() && tokens_[i + 3].is(kStreetWord)) ||
                            (tokens_[i + 1].is_one_of("-/") && is_name(i + 3)));
  return is_named && !tokens_.continues_chunk(i) && is_short_number(i);
}

std::size_t AddressParts::start_before(std::size_t anchor, std::size_t limit) const {
  const Token& token = tokens_[anchor];
  if (token.is_number()) {  // In "Nuria Velt 12 Elm Street", the name is not the street's.
    const Part own = read(anchor);
    if (own.street > 0 && own.number_leads && !is_name(anchor - 1)) return anchor;
    if (own.street > 0 && own.number_leads && has(anchor - 1, kPerson)) return anchor;
  } else if (unit_end(anchor) != 0 || token.is_caseless() ||
             (token.is(kStreetBefore) && !token.is(kStreetAfter | kStreetMaybe))) {
    return anchor;
  }
  const std::size_t most_words = token.is(kStreetEnding) ? 1 : 4;
  std::size_t start = anchor;
  for (std::size_t i = anchor, words = 0; i > limit && words < most_words && tokens_[i].is_close();
       --i) {
    const Token& before = tokens_[i - 1];
    if (is_name(i - 1) &&
        !(token.is(kStreetEnding) && (has(i - 1, kPerson) || before.label != TypeId::none))) {
      start = i - 1;
      words += tokens_[i - 2].mark == '-' ? 0 : 1;
      continue;
    }
    const bool is_joint =
        before.gap == Gap::none &&
        (before.is_one_of("-'") || (before.mark == '.' && tokens_[i - 2].size() <= 2));
    // A street word of a language that we have no list for: "Stensås terrasse 38".
    const bool is_common_noun =
        i == anchor && !token.is_capitalised() && before.is_lower() && !before.is(kFunction);
    // "Unter den Linden"
    if (before.is_capitalised() && tokens_[i].is(kParticle) && start < anchor) start = i - 1;
    if (!is_joint && !is_common_noun && !before.is(kParticle)) break;
  }
  return start;
}

// A word in lower case that its neighbours make part of a street.
bool AddressParts::is_linking_word(std::size_t i, const Part& part) const {
  const Token& token = tokens_[i];
  const Token& before = tokens_[i - 1];
  const Token& after = tokens_[i + 1];
  if (token.is(kStreetMaybe) && before.is_number() && after.is(kParticle)) return true;
  if (token.is(kParticle) || (token.is(kAnd) && is_name(i - 1) && part.street == 0)) {
    return after.is_close() && (is_name(i + 1) || after.is(kParticle) || after.is_one_of("'-"));
  }
  if (token.is(kNothing) && !token.is(kFunction) && token.size() <= 4)
    return i == part.tokens.first || is_name(i - 1);
  if (token.gap == Gap::none && before.is_one_of("-'")) return true;
  if (token.is(kFunction | kNumbered) || part.street > 0 || i == part.tokens.first ||
      !after.is_close())
    return false;
  return (is_short_number(i + 1) && !tokens_.is_year(i + 1)) || before.is(kStreetBefore) ||
         (after.is(kStreetAfter) && is_name(i - 1));
}

bool AddressParts::word_belongs(std::size_t i, const Part& part) const {
  const Token& token = tokens_[i];
  const Token& after = tokens_[i + 1];
  // "12a", "12 bis rue de la Paix".
  const bool is_before_street =
      tokens_[i - 1].is_number() && after.is(kStreetBefore) && !token.is(kPlaceCue | kAnd);
  if (tokens_.continues_chunk(i)) return token.size() <= 3;
  if (is_before_street && token.size() <= 3) return true;
  // Without capitals, a number is the only sign that a part has ended.
  const bool has_ended = part.numbers > 0 && part.words > 0 && !part.number_leads;
  if (has_ended && !token.is_capitalised() && !token.is(kStreetWord)) return false;
  if (is_name(i) || token.is(kStreetAfter | kStreetBefore | kStreetEnding))
    return !token.is(kFunction) || token.is_capitalised() || token.size() == 1;
  return (i == part.tokens.first && token.is_capitalised() && after.is(kParticle)) ||
         is_linking_word(i, part);
}

// Of an abbreviation, but not of a sentence's end.
bool AddressParts::period_belongs(std::size_t i, const Part& part) const {
  const Token& before = tokens_[i - 1];
  const Token& after = tokens_[i + 1];
  const bool is_abbreviation =
      before.is_word() &&
      (before.size() <= 2 || (before.size() <= 4 && before.is(kStreetWord | kTitle)) ||
       before.is(kStreetEnding));
  if (part.postcode > 1) return false;
  if (after.is_number()) return is_abbreviation || after.gap == Gap::none;
  if (unit_end(i + 1) != 0 || after.mark == ',') return true;
  return is_abbreviation &&
         (after.gap == Gap::none || part.street == 0 || before.is(kStreetBefore));
}

bool AddressParts::belongs(std::size_t i, const Part& part) const {
  const Token& token = tokens_[i];
  if (has(i, kGiven)) return !token.is_boundary() && token.kind != Kind::placeholder;
  if (token.is_number()) return is_short_number(i);
  if (token.is_word()) return word_belongs(i, part);
  if (token.mark == '.') return period_belongs(i, part);
  // "Frankfurt (Oder)", and a letter that was mistaken for a symbol.
  if (token.mark == '(') return is_name(i + 1) && tokens_[i + 2].mark == ')';
  if (token.mark == ')') return tokens_[i - 2].mark == '(';
  if (token.kind == Kind::mark && token.mark == 0)
    return tokens_[i + 1].gap == Gap::none && is_name(i + 1);
  return token.is_one_of("#&") || (token.is_one_of("-/'") && token.gap == Gap::none);
}

bool AddressParts::take_unit_or_postcode(std::size_t i, Part& part) const {
  if (const std::size_t unit = unit_end(i)) {
    part.unit = std::max(part.unit, tokens_.phrase_end(i, kUnit) == 0 ? 1 : 2);
    part.tokens.end = unit;
  } else if (const std::size_t postcode = postcode_end(i)) {
    part.postcode = 2;
    part.tokens.end = postcode;
  } else {
    return false;
  }
  ++part.numbers;
  part.words = std::max<std::size_t>(part.words, 1);
  return true;
}

void AddressParts::note_word(std::size_t i, Part& part) const {
  const Token& token = tokens_[i];
  const bool is_named_before = i > part.tokens.first &&
                               (part.words > 0 || tokens_[i - 1].is_word()) &&
                               !tokens_[i - 1].is(kFunction);
  const std::size_t next = tokens_[i + 1].mark == '.' ? i + 2 : i + 1;
  const bool is_named_after =
      tokens_[next].is_close() &&
      (is_name(next) || tokens_[next].is(kParticle) ||
       (part.number_leads && tokens_[next].is_word() && !tokens_[next].is(kFunction)) ||
       (token.is_caseless() && tokens_[next].is_number()));
  int street = 0;
  if (token.is(kStreetMaybe) && (is_named_before || (is_named_after && token.is_capitalised())) &&
      !token.is_lower())
    street = 1;
  if (token.is(kStreetMaybe) && part.number_leads && is_named_after) street = 1;
  if (tokens_.follows(i + 1, kSetPhrase)) street = 0;  // "District Court"
  if (token.is(kStreetEnding) || (token.is(kStreetAfter) && is_named_before) ||
      (token.is(kStreetBefore) && is_named_after))
    street = 2;
  part.street = std::max(part.street, street);
  part.is_country = part.is_country || (tokens_.phrase_end(i, kCountry) != 0 && is_name(i));
  part.is_place = part.is_place || has(i, kPlace);
  if (!tokens_.continues_chunk(i) && token.gap != Gap::none) ++part.words;
  part.words = std::max<std::size_t>(part.words, tokens_.continues_chunk(i) ? 0 : 1);
}

void AddressParts::note_number(std::size_t i, Part& part) const {
  const Token& token = tokens_[i];
  const bool counts_something = tokens_[i + 1].is_lower() && tokens_[i + 1].gap == Gap::space &&
                                !tokens_[i + 1].is(kFunction | kStreetWord) &&
                                !belongs(i + 1, part) && part.street == 0;
  if (part.words == 0 && !tokens_.is_year(i)) part.number_leads = true;
  if (!counts_something && (!tokens_.is_year(i) || part.street > 1)) {
    part.has_house = true;
    const bool is_split_code =
        part.numbers > 0 && tokens_[i - 1].gap != Gap::wide && token.size() >= 2 && part.words == 0;
    if (token.size() >= 4 || is_split_code) {
      // "75011 Paris"
      const bool leads_town =
          token.size() == 5 && part.words == 0 && is_name(i + 1) && tokens_[i - 1].mark == ',';
      part.postcode = std::max(part.postcode, leads_town && tokens_[i - 2].is_number() ? 2 : 1);
    }
  }
  ++part.numbers;
}

Part AddressParts::read(std::size_t first) const {
  Part part{{first, first}};
  std::size_t i = first;
  for (; part.words <= kMostWordsOfAPlace && part.numbers <= 4 &&
         i < first + 5 * kMostWordsOfAPlace;) {
    const Token& token = tokens_[i];
    // A line may wrap within a street's name.
    const bool wraps = token.gap == Gap::line && part.street == 0 &&
                       (token.is(kStreetAfter) || tokens_[i - 1].is(kParticle));
    if (i > first && token.gap > Gap::space && !wraps) break;
    part.is_given = part.is_given || has(i, kGiven);
    if (take_unit_or_postcode(i, part)) {
      i = part.tokens.end;
      continue;
    }
    if (!belongs(i, part)) break;
    if (token.is_word()) note_word(i, part);
    if (token.is_number()) note_number(i, part);
    ++i;
    if (token.mark == ')' ||
        (token.is_alphanumeric() && (!token.is(kParticle | kAnd) || is_name(i - 1))))
      part.tokens.end = i;
  }
  part.is_whole = !tokens_[i].is_alphanumeric() || !tokens_[i].is_close();
  if (tokens_[i].mark == ':' && !part.is_given && part.numbers == 0) return {};
  part.has_house = part.has_house && part.words > 0;
  return part;
}

std::size_t AddressParts::next_start(const Part& part) const {
  std::size_t i = part.tokens.end;
  if (tokens_[i].mark == '.' &&
      (tokens_[i + 1].mark == ',' ||
       (tokens_[i + 1].starts_line() && tokens_[i - 1].size() <= 4 && !tokens_.is_year(i - 1))))
    ++i;
  bool is_parted = false;
  // Commas, a dash, and whatever quotes or bullets the next line.
  for (const std::size_t last = i + 6;
       i < last && (tokens_[i].kind == Kind::mark ||
                    (tokens_[i].mark == '\t' && (is_parted || tokens_[i].starts_line())));
       ++i) {
    const bool opens_line = tokens_[i].starts_line() || (is_parted && tokens_[i].gap == Gap::none);
    if (!opens_line && !tokens_[i].is_one_of(",-\t")) return 0;
    is_parted = true;
  }
  return is_parted || tokens_[i].starts_line() ? i : 0;
}

Stretch AddressParts::with_surroundings(Stretch address, std::size_t limit) const {
  const auto take_names_before = [&](std::size_t joint, std::size_t most) {
    for (std::size_t i = joint;
         i > limit && i + most > joint && (is_name(i - 1) || (is_short_number(i - 1) && i < joint));
         --i) {
      address.first = i - 1;
      if (!tokens_[i - 1].is_close()) break;
    }
  };
  const std::size_t first = address.first;
  const Token& before = tokens_[first - 1];
  // Persian starts from the town, and "Springfield, IL 62704" has no street.
  const bool lacks_town =
      tokens_[first].is_caseless() || (postcode_end(first) != 0 && tokens_[first].is_word());
  if (before.is_one_of(",-") && lacks_town)
    take_names_before(first - 1, tokens_[first].is_caseless() ? 1 : 3);

  if ((before.is(kAnd) || before.mark == '&') && tokens_[first].is_capitalised() &&
      !has(first - 2, kPerson))
    take_names_before(first - 1, 3);
  for (std::size_t i = address.first; i > limit && i + 10 > address.first; --i) {
    const std::size_t crossing_end = tokens_.phrase_end(i - 1, kCrossing);
    if (crossing_end == 0) continue;
    address.first =
        i - (i > limit + 1 && tokens_.phrase_end(i - 2, kCrossing) == crossing_end ? 2 : 1);
    const std::size_t joint = address.end + (tokens_[address.end].mark == '.' ? 1 : 0);
    if ((tokens_[joint].is(kAnd) || tokens_[joint].mark == '&') && !read(joint + 1).tokens.empty())
      address.end = read(joint + 1).tokens.end;
    break;
  }
  return {tokens_.trimmed(address).first, address.end};
}

}  // namespace hushpage::pii
