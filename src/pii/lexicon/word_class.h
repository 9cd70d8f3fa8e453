#pragma once

#include <cstdint>

namespace hushpage::pii {

using WordClasses = std::uint64_t;

/// The lists under "words" in rules/languages, which docs/rules.md explains.
enum WordClass : WordClasses {
  kFunction = 1ULL << 0,
  kTitle = 1ULL << 1,
  kParticle = 1ULL << 2,
  kRole = 1ULL << 3,
  kOrdinary = 1ULL << 4,
  kGreeting = 1ULL << 5,
  kClosing = 1ULL << 6,
  kEponym = 1ULL << 7,
  kCompany = 1ULL << 8,
  kLink = 1ULL << 9,
  kCopula = 1ULL << 10,
  kQualifier = 1ULL << 11,
  kNothing = 1ULL << 12,
  kMonth = 1ULL << 13,
  kOrdinal = 1ULL << 14,
  kPhoneCue = 1ULL << 15,
  kStreetAfter = 1ULL << 16,
  kStreetMaybe = 1ULL << 17,
  kStreetBefore = 1ULL << 18,
  kUnit = 1ULL << 19,
  kUnitMaybe = 1ULL << 20,
  kAddressCue = 1ULL << 21,
  kPlaceCue = 1ULL << 22,
  kCrossing = 1ULL << 23,
  kNumbered = 1ULL << 24,
  kCountry = 1ULL << 25,
  kAnd = 1ULL << 26,
  kStreetEnding = 1ULL << 27,
  kRelative = 1ULL << 28,
  kMaleTitle = 1ULL << 29,
  kFemaleTitle = 1ULL << 30,
  kNameSuffix = 1ULL << 31,
  kDeterminer = 1ULL << 32,
  kSpokenNumber = 1ULL << 33,
  kSpokenMark = 1ULL << 34,
  kIdAfter = 1ULL << 35,
  kIdBefore = 1ULL << 36,
  kIdEnding = 1ULL << 37,
  kSetPhrase = 1ULL << 38,
  kBuilding = 1ULL << 39,
  kRegion = 1ULL << 40,
  kOwnOnly = 1ULL << 41,
  kBornAfter = 1ULL << 42,
  kCiting = 1ULL << 43,
  kDateUnit = 1ULL << 44,
  kSigning = 1ULL << 45,
  kUntil = 1ULL << 46,
};

/// The classes that speak against a word being a name or a value.
inline constexpr WordClasses kObjecting = kFunction | kRole | kGreeting | kClosing | kEponym |
                                          kCompany | kNothing | kNumbered | kDeterminer;

}  // namespace hushpage::pii
