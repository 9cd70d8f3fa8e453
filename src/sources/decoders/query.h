#pragma once

// The parameters of a URL or of a posted form: "name=Nuria+Velt&plan=basic".

#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// Where the query ends that would start at `at`.
std::size_t query_end(std::string_view text, std::size_t at);

enum class Pairs {
  none,
  query,  ///< Parted by ampersands, and percent-encoded.
  list,   ///< Parted by semicolons or commas, as in a log or a connection string.
};

Pairs kind_of_pairs(std::string_view candidate, bool is_in_url);

/// Each value of the part `pairs` is a field, labelled by its key.
void add_pairs(const MappedView& text, Range pairs, Pairs kind, PieceBuilder& out);

bool is_query_key_byte(char byte);

}  // namespace hushpage::sources
