#pragma once

// JSON within other text, or what Python and JavaScript print for their objects. It is often cut
// short, so it is read as far as it goes, and never refused.

#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// Whether `text` opens an object or a list, with a quoted string as its first key or value.
bool starts_json(std::string_view text);

/// Adds what `text` starts with, which `key` names. Returns how many bytes that was.
std::size_t add_embedded_json(const MappedView& text, std::string_view key, PieceBuilder& out);

/// As JSON writes one.
bool is_number(std::string_view word);

}  // namespace hushpage::sources
