#pragma once

#include <cstdint>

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
  birth_date,
  national_id,
  passport,
  driver_license,
  card,
  iban,
  bank_account,
  medical_id,
  id_number,
  ip_address,
  username,
  case_number,
  none = 0xFFFF,
};

/// What a value of a type looks like after its label.
enum class Shape { text, name, address, date, code, phone, word };

}  // namespace hushpage::pii
