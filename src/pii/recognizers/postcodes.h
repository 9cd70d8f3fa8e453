#pragma once

// No list holds every word for a street, but most addresses end alike: with a postcode and a town.

#include "pii/recognizers/address_parts.h"

namespace hushpage::pii {

struct Postcode {
  std::size_t end = 0;    ///< 0 if there is none.
  bool is_plain = false;  ///< Nothing else is written so, as "LS6 2AB" or "OH 45419".
};

Postcode postcode_at(const Tokens& tokens, std::size_t first);

/// The address that ends with the postcode at `first` and its town; empty if the text before it is
/// no street or house.
Stretch address_around_postcode(const AddressParts& reader, std::size_t first);

}  // namespace hushpage::pii
