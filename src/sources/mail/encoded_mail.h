#pragma once

// Telling a mail whose words are encoded, and so would pass a search unseen.

#include <string_view>

#include "sources/input.h"

namespace hushpage::sources {

/// By the headers that it starts with.
bool starts_as_mail(std::string_view head);

/// Whether a mail's headers were pasted into a text.
bool holds_mail(std::string_view head);

/// Whether it has base64, quoted-printable or uuencoded parts, or encoded words in a header.
bool has_encoded_parts(const Input& mail);

}  // namespace hushpage::sources
