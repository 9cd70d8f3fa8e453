#pragma once

// Telling a mail whose words are encoded, and so would pass a search unseen.

#include <string_view>

#include "sources/input.h"

namespace hushpage::sources {

/// By its extension in lower case, or by the headers that it starts with.
bool is_mail(std::string_view head, std::string_view extension);

/// Whether it has base64, quoted-printable or uuencoded parts, or encoded words in a header.
bool has_encoded_parts(const Input& mail);

}  // namespace hushpage::sources
