#pragma once

#include <cstdint>
#include <string>

#include "text/code_points.h"

namespace hushpage::pii {

/// An index into a policy's types. These come first, in this order, since code refers to them;
/// the rest of rules/types.json and a policy's own follow.
enum class TypeId : std::uint16_t {
  person,
  address,
  phone,
  email,
  secret,
  location,
  organization,
  date,
  reference,
  personal,
  none = 0xFFFF,
};

/// What a value of a type looks like after its label.
enum class Shape { text, name, address, date, code, phone, word };

/// How far a claim is trusted, least first. The first two give way to a kept reference or citation.
enum class Basis : std::uint8_t { guess, detector, repeat, pattern, label, user };

/// A claim that some bytes are a value of a type.
struct Claim {
  Range place;
  TypeId type = TypeId::none;
  Basis basis = Basis::guess;
  float score = 0;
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

}  // namespace hushpage::pii
