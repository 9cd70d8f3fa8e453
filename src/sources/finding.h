#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "hushpage/flags.h"
#include "pii/claim.h"
#include "text/code_points.h"

namespace hushpage::sources {

/// Why something goes. The first are those of pii::Basis, in its order.
enum class Rule : std::uint8_t {
  guess,
  detector,
  repeat,
  pattern,
  label,
  policy,
  term,
  garbled,
  unread,
  barcode,
  reviewer,
  rectangle,
  face,
  signature,
  withheld,
};

/// As reports and findings files have them, in the order of Rule.
inline constexpr std::array kRuleNames = {
    "guess",  "detector", "repeat",   "pattern",   "label", "policy",    "term",    "garbled",
    "unread", "barcode",  "reviewer", "rectangle", "face",  "signature", "withheld"};

inline const char* name_of(Rule rule) { return kRuleNames.at(static_cast<std::size_t>(rule)); }

/// Personal data in a file of any kind.
struct Finding {
  pii::TypeId type = pii::TypeId::personal;
  Rule rule = Rule::guess;
  std::string text;
  std::string identity;  ///< Equal for the findings that share a placeholder.
  float score = 1;
  bool is_sure = false;     ///< It must go wherever it stands, and not only here.
  bool is_accepted = true;  ///< False if a reviewer has chosen to keep it.

  Range place;   ///< In its part's passage.
  int page = 0;  ///< From 1, if it is on a page. Its place there is words and regions.
  std::vector<std::size_t> words;
  std::vector<Quad> regions;

  std::optional<FlagReason> flag;  ///< Why a person should look at it.
  std::string about;               ///< See pii::Finding.
  std::string reason;              ///< Its own ground, which a reviewer gave.
  bool is_reviewed = false;        ///< A person decided on it, and no rule.
};

/// A page, or with no page a whole file, that a person has chosen to leave out.
struct Withheld {
  Finding as_finding() const {
    return {.rule = Rule::withheld, .page = page, .reason = reason, .is_reviewed = true};
  }

  int page = 0;
  std::string reason;
};

/// The public ReviewFlag, with its box.
struct Flag {
  FlagReason reason = FlagReason::unread_writing;
  int page = 0;
  std::optional<Box> box;
  std::uint64_t line = 0;
};

}  // namespace hushpage::sources
