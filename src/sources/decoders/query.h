#pragma once

// The parameters of a URL or of a posted form: "name=Nuria+Velt&plan=basic".

#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// Where the query ends that would start at `at`.
std::size_t query_end(std::string_view text, std::size_t at);

/// Without a question mark before it, one "key=value" is a query only if it is encoded like one.
bool is_query(std::string_view candidate, bool follows_question_mark);

/// Each value is a field, labelled by its key.
void add_query(const MappedView& query, PieceBuilder& out);

bool is_query_key_byte(char byte);

}  // namespace hushpage::sources
