#pragma once

// The plain text of a mail's body.

#include <string>
#include <string_view>

#include "sources/compound/format.h"

namespace hushpage::mail {

/// To UTF-8. Without a `charset`, or with ASCII, which mailers name by default, ICU finds it.
std::string decode_text(const std::string& bytes, const std::string& charset);

/// Joins the lines that RFC 3676 has broken.
std::string unwrap_flowed(std::string_view text, bool deletes_spaces);

/// Takes out what is pasted into a text in an encoding, and so cannot be searched: PGP's blocks,
/// and lines of base64 or uuencode.
std::string without_encoded_blocks(std::string text, sources::Omissions& omissions);

}  // namespace hushpage::mail
