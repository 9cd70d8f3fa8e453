#include "pii/recognizers/postcodes.h"

#include <algorithm>

#include "pii/recognizers/dates.h"
#include "pii/recognizers/shapes.h"

namespace hushpage::pii {
namespace {

// "A" for each capital, "9" for each digit, and " " for a gap.
std::string outline_of(const Tokens& tokens, Stretch code) {
  constexpr std::size_t kLongestRun = 9;
  std::string outline;
  for (std::size_t i = code.first; i < code.end; ++i) {
    const Token& token = tokens[i];
    if (i > code.first && token.gap != Gap::none)
      outline += token.gap == Gap::paragraph ? '?' : ' ';
    const char letter = token.letters == Letters::upper ? 'A' : '?';
    outline.append(std::min(token.size(), kLongestRun), token.is_number()   ? '9'
                                                        : token.mark == '-' ? '-'
                                                                            : letter);
  }
  return outline;
}

// Ireland's: a district such as "H91", and any four letters and digits.
bool is_eircode(std::string outline) {
  std::erase(outline, ' ');
  return outline.size() == 7 && outline.starts_with("A99") &&
         outline.find('A', 3) != std::string::npos &&
         outline.find_first_not_of("A9") == std::string::npos;
}

// What parts the lines of an address when they stand in one line.
bool is_separator(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  const bool stands_apart = token.gap != Gap::none && tokens[i + 1].gap != Gap::none;
  return token.mark == ',' || (stands_apart && (token.is_one_of("-/") || tokens.cased(i) == "·" ||
                                                tokens.cased(i) == "•"));
}

// One line of an address, or what commas part.
struct Line {
  Stretch tokens;
  std::size_t names = 0, numbers = 0;
  bool has_street = false;        // A word such as "Road".
  bool has_plain_street = false;  // One that means nothing else.
  bool has_building = false;      // A word such as "House" or "Flat".
  bool is_whole = false;          // No other word stands before it.

  bool is_street() const {
    return (names > 0 || has_street) && (numbers > 0 || (has_plain_street && names > 0));
  }
};

class AddressAroundPostcode {
 public:
  AddressAroundPostcode(const AddressParts& reader, std::size_t first, Postcode postcode)
      : reader_(reader), tokens_(reader.tokens()), first_(first), postcode_(postcode) {}

  Stretch find() const {
    constexpr std::size_t kMostLines = 5;
    const Line own = tokens_[first_].is_close() && !is_separator(tokens_, first_ - 1)
                         ? line_ending_at(first_)
                         : Line{.tokens = {first_, first_}, .is_whole = true};
    const std::size_t end = town_end(own.names > 0);
    if (!postcode_.is_plain && !ends_phrase(end)) return {};
    std::size_t start = postcode_.is_plain && own.names > 0 ? own.tokens.first : first_;
    std::size_t towns = end > postcode_.end ? 1 : 0;
    Line line = own;
    for (std::size_t count = 0; count < kMostLines; ++count) {
      if (is_street(line, towns)) return {start_of_house(line), end};
      if (postcode_.is_plain && is_part_of_address(line, start == first_))
        start = line.tokens.first;
      towns += line.numbers == 0 && line.names > 0 ? 1 : 0;
      const Line above = line.is_whole ? line_before(line.tokens.first) : Line();
      if (above.tokens.empty()) break;
      // "Vicolo Sgalambro, 59": the number has a line of its own.
      const bool takes_number = line.names == 0 && line.numbers > 0;
      if (takes_number && tokens_[line.tokens.first - 1].mark != ',' && !postcode_.is_plain) break;
      line = above;
      line.numbers += takes_number ? 1 : 0;
    }
    return postcode_.is_plain && start < first_ ? Stretch{start, end} : Stretch();
  }

 private:
  // Where no house has a number: "Mill Lane", "The Old Rectory", or the town of "Dayton, OH 45419".
  bool is_part_of_address(const Line& line, bool is_nearest) const {
    const bool is_town = is_nearest && line.names > 0 && line.numbers == 0 &&
                         tokens_[first_ - 1].mark == ',' && tokens_[first_].label == TypeId::none;
    return is_town || line.has_street || line.has_building || starts_with_article(line);
  }

  bool ends_phrase(std::size_t end) const {
    const Token& next = tokens_[end];
    if (next.is_one_of(".,:/") && tokens_[end + 1].is_number() && tokens_[end + 1].gap == Gap::none)
      return false;
    return !next.is_close() || (!next.is_number() && !next.is_one_of("%$") &&
                                (end > postcode_.end || !next.is_word() || next.is(kFunction) ||
                                 reader_.is_name(first_ - 1) || tokens_[first_ - 1].mark == ','));
  }

  bool is_street(const Line& line, std::size_t towns) const {
    if (!line.is_street()) return false;
    if (postcode_.is_plain) return true;
    // A bare number needs a town. One that could be a year needs a word for a street as well.
    const bool may_be_year = postcode_.end == first_ + 1 && tokens_.is_year(first_);
    const bool is_in_region = tokens_.follows(first_ - (tokens_[first_ - 1].mark == ','), kRegion);
    return towns > 0 && towns <= 3 &&
           (!may_be_year || (line.has_street && line.numbers > 0) || is_in_region) &&
           (line.has_street || !has_date(line));
  }

  bool has_date(const Line& line) const {
    for (std::size_t i = line.tokens.first; i < line.tokens.end; ++i) {
      if (date_end(tokens_, i) != 0 || tokens_.is_year(i)) return true;
    }
    return false;
  }

  bool starts_with_article(const Line& line) const {
    const Token& first = tokens_[line.tokens.first];
    return line.names > 0 && first.is(kDeterminer) && first.is_capitalised() &&
           tokens_.lower(line.tokens.first) == "the";
  }

  bool may_be_in_line(std::size_t i) const {
    const Token& token = tokens_[i];
    const Token& next = tokens_[i + 1];
    if (reader_.is_other_value(i) || starts_field(tokens_, i)) return false;
    if (token.is_number())
      return token.size() <= 5 && !tokens_[i - 1].is(kNumbered) && tokens_[i - 1].mark != '$' &&
             !(tokens_[i - 1].is_one_of(",:") && token.gap == Gap::none &&
               tokens_[i - 2].is_number());
    if (token.mark == '.')
      return tokens_[i - 1].is_alphanumeric() &&
             (tokens_[i - 1].size() <= 3 || tokens_[i - 1].is(kStreetWord | kUnit));
    if (token.kind == Kind::mark) return token.is_one_of("-/'#") || tokens_.cased(i) == "°";
    if (!token.is_word()) return false;
    if (reader_.is_name(i) || token.is(kStreetWord | kUnit | kUnitMaybe | kParticle)) return true;
    // "The Maltings", "Im Winkel".
    if (token.is_capitalised()) return token.is(kFunction | kMonth | kOrdinary);
    // "12 b", "2. tv", "apto 32", "Lieu-dit", "pl. Floriana".
    const bool is_by_number =
        tokens_[i - 1].is_number() || next.is_number() || tokens_[i - 2].is_number();
    return token.size() <= 4 && (token.gap == Gap::none ||
                                 (!token.is(kFunction) && (is_by_number || next.mark == '.')) ||
                                 (token.size() == 1 && tokens_[i - 1].is_number()));
  }

  Line line_ending_at(std::size_t end) const {
    constexpr std::size_t kMostTokens = 16;
    Line line{{end, end}};
    std::size_t& first = line.tokens.first;
    while (first + kMostTokens > end && (first == end || tokens_[first].is_close()) &&
           !is_separator(tokens_, first - 1) && may_be_in_line(first - 1))
      --first;
    const std::size_t reached = first;
    line.is_whole = !tokens_[first].is_close() || !tokens_[first - 1].is_alphanumeric();
    // In a sentence, the small words before it are the sentence's.
    while (first < end && (!tokens_[first].is_alphanumeric() ||
                           (tokens_[first].is_lower() && !tokens_[first].is(kStreetWord | kUnit) &&
                            tokens_[first + 1].mark != '.' && !line.is_whole)))
      ++first;
    line.is_whole = line.is_whole && (first == reached || first == end);
    for (std::size_t i = first; i < end; ++i) {
      line.names +=
          tokens_[i].size() > 2 && reader_.is_name(i) && !tokens_[i].is(kUnit | kUnitMaybe) ? 1 : 0;
      line.numbers += tokens_[i].is_number() ? 1 : 0;
      line.has_street = line.has_street || tokens_.phrase_end(i, kStreetWord) != 0;
      line.has_plain_street =
          line.has_plain_street || tokens_.phrase_end(i, kStreetAfter | kStreetBefore) != 0;
      line.has_building = line.has_building || tokens_[i].is(kBuilding | kUnit | kUnitMaybe);
    }
    return line;
  }

  Line line_before(std::size_t first) const {
    if (tokens_[first].gap == Gap::paragraph || tokens_[first].gap == Gap::wide) return {};
    if (is_separator(tokens_, first - 1)) return line_ending_at(first - 1);
    return tokens_[first].starts_line() ? line_ending_at(first) : Line();
  }

  // A name may stand before the number in its line, and a flat or a building on the lines above.
  std::size_t start_of_house(const Line& street) const {
    std::size_t start = street.tokens.first;
    std::size_t number = start;
    while (number < street.tokens.end && !tokens_[number].is_number()) ++number;
    const bool number_leads =
        number + 1 < street.tokens.end && !tokens_[street.tokens.end - 1].is_number() &&
        reader_.is_name(street.tokens.end - 1) && tokens_[street.tokens.end - 1].size() > 2;
    if (number_leads && !street.has_building && !tokens_[start].is(kStreetWord) &&
        tokens_[number].gap != Gap::none)
      start = number;
    if (start > street.tokens.first || !street.is_whole) return start;
    Line below = street;
    for (int count = 0; count < 3; ++count) {
      const Line above = line_before(below.tokens.first);
      const bool is_number =
          above.names == 0 && above.numbers == 1 && tokens_[below.tokens.first - 1].mark == ',';
      const bool is_of_house = above.has_building || starts_with_article(above) ||
                               (is_number && above.is_whole) ||
                               (above.has_street && below.has_building);
      if (above.tokens.empty() || !is_of_house || reader_.is_organization(above.tokens)) break;
      start = (below = above).tokens.first;
      if (!above.is_whole) break;
    }
    return start;
  }

  // "Frankfurt am Main", "Paris Cedex 10", "Napoli (NA)". Only a country follows a town that stands
  // before its postcode.
  std::size_t town_end(bool has_town_before) const {
    constexpr std::size_t kMostTokens = 10;
    std::size_t end = postcode_.end;
    std::size_t i = end;
    const bool is_apart = tokens_[i].mark == ',' || tokens_[i].gap == Gap::line;
    if (postcode_.is_plain && (has_town_before || is_apart)) return end;
    if (is_apart && has_town_before) return end;
    i += tokens_[i].mark == ',' ? 1 : 0;
    for (const std::size_t first = i;
         i < first + kMostTokens &&
         (tokens_[i].is_close() || (i == first && tokens_[i].gap == Gap::line));
         ++i) {
      const bool is_district = tokens_[i].is_number() && tokens_.lower(i - 1) == "cedex";
      if (reader_.is_name(i) || is_district) {
        end = i + 1;
      } else if (tokens_[i].is_one_of("(/") && end == i &&
                 tokens_[i + 1].letters == Letters::upper && tokens_[i + 1].size() == 2) {
        return i + (tokens_[i + 2].mark == ')' ? 3 : 2);
      } else if (!tokens_[i].is(kParticle) &&
                 !(tokens_[i].is_one_of("-'") && tokens_[i].gap == Gap::none)) {
        break;
      }
    }
    const bool runs_on =
        tokens_[end].is_close() && (tokens_[end].is_number() || tokens_[end].mark == ':');
    const bool is_sentence =
        tokens_[postcode_.end].starts_line() && tokens_[end].is_word() && tokens_[end].is_close();
    return is_apart && (runs_on || is_sentence) ? postcode_.end : end;
  }

  const AddressParts& reader_;
  const Tokens& tokens_;
  std::size_t first_;
  Postcode postcode_;
};

}  // namespace

Postcode postcode_at(const Tokens& tokens, std::size_t first) {
  // The United Kingdom's, Canada's, and a state of the USA with its ZIP code.
  static constexpr std::string_view kPlain[] = {"A9 9AA",   "A99 9AA",      "AA9 9AA", "AA99 9AA",
                                                "A9A 9AA",  "AA9A 9AA",     "A9A 9A9", "A9A9A9",
                                                "AA 99999", "AA 99999-9999"};
  static constexpr std::string_view kOthers[] = {
      "9999",     "99999",     "999999", "9999 AA", "9999AA",  "999 99",     "99-999",
      "9999-999", "99999-999", "A-9999", "A-99999", "AA-9999", "99999-9999", "999-9999"};
  constexpr std::size_t kMostTokens = 7;
  const Token& token = tokens[first];
  if (!(token.is_number() || (token.letters == Letters::upper && token.size() <= 2)) ||
      tokens.continues_chunk(first) ||
      (token.gap == Gap::none && tokens[first - 1].is_one_of("-./,")))
    return {};
  if (token.is_number() && token.size() < 4 && !tokens[first + 1].is_number() &&
      tokens[first + 1].mark != '-')
    return {};
  if (token.is_word() && !tokens[first + 1].is_number() && tokens[first + 1].mark != '-') return {};
  Postcode found;
  bool is_wrapped = false;
  for (std::size_t end = first + 1;
       end <= first + kMostTokens && tokens[end - 1].kind <= Kind::mark; ++end) {
    if (tokens[end - 1].is_word() && tokens[end - 1].letters != Letters::upper) break;
    is_wrapped = is_wrapped || (end > first + 1 && !tokens[end - 1].is_close());
    if (tokens.continues_chunk(end) || (tokens[end].mark == '-' && tokens[end].gap == Gap::none))
      continue;
    const std::string outline = outline_of(tokens, {first, end});
    if (std::ranges::count(kPlain, outline) > 0) {
      found = {end, true};
    } else if (!is_wrapped && (std::ranges::count(kOthers, outline) > 0 || is_eircode(outline))) {
      found = {end, outline == "99999" && tokens.follows(first, kRegion)};
    }
  }
  return found;
}

Stretch address_around_postcode(const AddressParts& reader, std::size_t first) {
  if (reader.is_other_value(first)) return {};
  const Postcode postcode = postcode_at(reader.tokens(), first);
  return postcode.end == 0 ? Stretch() : AddressAroundPostcode(reader, first, postcode).find();
}

}  // namespace hushpage::pii
