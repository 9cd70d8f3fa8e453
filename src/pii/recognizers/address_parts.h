#pragma once

#include <vector>

#include "pii/tokens.h"

namespace hushpage::pii {

inline constexpr WordClasses kStreetWord =
    kStreetAfter | kStreetMaybe | kStreetBefore | kStreetEnding;

/// What lies between two commas or line ends of a possible address.
struct Part {
  Stretch tokens;
  std::size_t words = 0, numbers = 0;
  /// 0 if absent, 1 if the words could mean something else, and 2 if hardly.
  int street = 0, unit = 0, postcode = 0;
  bool has_house = false, number_leads = false;
  bool is_country = false, is_place = false;
  bool is_given = false;  ///< A label or a detector calls some of it an address.
  bool is_whole = false;  ///< No other words follow it before the next mark or line.

  bool is_bare_number() const { return words == 0 && numbers == 1; }
};

class AddressParts {
 public:
  AddressParts(const Tokens& tokens, const std::vector<Claim>& claims);

  const Tokens& tokens() const { return tokens_; }
  bool is_organization(Stretch words) const {
    return has(words.first, kOrganization) && has(words.end - 1, kOrganization);
  }
  bool is_other_value(std::size_t i) const { return has(i, kOtherValue); }
  /// A word that may name a street or a town.
  bool is_name(std::size_t i) const;
  /// A token that an address could not do without: its number or its street word.
  bool is_anchor(std::size_t i) const;
  /// Where the part around an anchor starts; no earlier than `limit`.
  std::size_t start_before(std::size_t anchor, std::size_t limit) const;
  Part read(std::size_t first) const;
  /// 0 if the block ends here.
  std::size_t next_start(const Part& part) const;
  /// With what may precede a street: its town, a building, or the other street of a crossing.
  Stretch with_surroundings(Stretch address, std::size_t limit) const;

 private:
  enum Flag : std::uint8_t {
    kGiven = 1,
    kPlace = 2,
    kPerson = 4,
    kOtherValue = 8,
    kUncased = 16,
    kOrganization = 32
  };

  bool has(std::size_t i, Flag flag) const { return i < flags_.size() && (flags_[i] & flag) != 0; }
  void flag_uncased_lines();

  bool is_short_number(std::size_t i) const;
  std::size_t postcode_end(std::size_t i) const;
  std::size_t unit_end(std::size_t i) const;
  bool is_linking_word(std::size_t i, const Part& part) const;
  bool word_belongs(std::size_t i, const Part& part) const;
  bool period_belongs(std::size_t i, const Part& part) const;
  bool belongs(std::size_t i, const Part& part) const;
  bool take_unit_or_postcode(std::size_t i, Part& part) const;
  void note_word(std::size_t i, Part& part) const;
  void note_number(std::size_t i, Part& part) const;

  const Tokens& tokens_;
  std::vector<std::uint8_t> flags_;
};

}  // namespace hushpage::pii
