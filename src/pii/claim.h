#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pii/types.h"
#include "text/code_points.h"

namespace hushpage::pii {

/// What a claim rests on.
enum class Basis : std::uint8_t {
  guess,     ///< Its look alone, or a word nearby.
  detector,  ///< A model.
  repeat,    ///< The same value was found elsewhere.
  pattern,   ///< A form that nothing else has, or a checksum.
  label,     ///< A label, a heading or a title announces it.
  user,      ///< A term or a pattern of the policy.
  term,      ///< A term of this run, which nothing overrules.
};

/// Rules have no probabilities; these rank them among a detector's.
constexpr float score_of(Basis basis) {
  switch (basis) {
    case Basis::guess: return 0.6F;
    case Basis::repeat: return 0.8F;
    case Basis::label: return 0.9F;
    case Basis::pattern: return 0.95F;
    default: return 1;
  }
}

/// Says that some bytes are a value of a type or, as an objection, that they are not. An objection
/// whose basis is `detector` is only against what a model has found.
struct Claim {
  Range place;
  TypeId type = TypeId::none;  ///< An objection without a type is against all types.
  Basis basis = Basis::guess;
  float score = score_of(basis);
  /// Only a sure objection overrules a sure claim, and only a sure value is looked for elsewhere.
  bool is_sure = basis != Basis::guess;
  bool objects = false;
  std::uint8_t pattern = 0;  ///< Which of rules/patterns.json has made it, from 1; or 0.

  /// A model's "identifier" says less than a rule's "passport".
  bool is_vague() const { return type == TypeId::id_number && basis == Basis::detector; }
};

/// Claims can only be added, so no recognizer can lose what another has found.
class Claims {
 public:
  Claims() = default;
  explicit Claims(std::vector<Claim> earlier) : list_(std::move(earlier)) {}

  void add(const Claim& claim) { list_.push_back(claim); }
  void add_objection(Claim claim) {
    claim.objects = true;
    list_.push_back(claim);
  }
  /// Valid until the next claim is added.
  std::span<const Claim> all() const { return list_; }

 private:
  std::vector<Claim> list_;
};

}  // namespace hushpage::pii
