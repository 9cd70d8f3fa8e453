#pragma once

#include <optional>
#include <string>

#include "hushpage/flags.h"
#include "pii/claim.h"

namespace hushpage::pii {

struct Finding {
  Claim claim;  ///< In bytes of the passage's text.
  /// Equal for two spellings of one value, and for the forms of one person's name.
  std::string identity;
  /// It stays: it is a kept person's, or is only put before a reviewer.
  bool is_kept = false;
  std::optional<FlagReason> flag;
  std::string about;  ///< The identity of the person whose row or sentence it is in.
};

}  // namespace hushpage::pii
