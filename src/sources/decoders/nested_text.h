#pragma once

// Any text may hold other text in some encoding: JSON in a log line, a URL in that JSON, a
// character reference in that URL. Each decoder hands what it has decoded back to these functions.

#include <string>

#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// Ends a value of a structure, so that no finding or cue reaches the next.
inline constexpr char kBoundaryBytes[] = {kRowEnd, ' ', '\0'};
inline constexpr std::string_view kBoundary = kBoundaryBytes;
/// The same, where the line goes on and may be a table's row.
inline constexpr char kInnerBoundaryBytes[] = {kCellEnd, ' ', '\0'};
inline constexpr std::string_view kInnerBoundary = kInnerBoundaryBytes;

/// Adds `text` to the passage, with all that is nested in it decoded.
void add_text(const MappedView& text, PieceBuilder& out);

/// The words that a passage would have for `text`, with a space for each boundary.
std::string decode_nested(std::string_view text);

/// As `add_text`, for text that has `escapes`, and whose replacements need `quoting`. Returns its
/// place in the passage.
Range add_quoted(const MappedView& text, const Escapes& escapes, Quoting quoting,
                 PieceBuilder& out);

/// Adds a cell or a string of the file itself, already unescaped, with any table in it, and then
/// `ending`. `raw` is the piece's text so far. Returns the value's place in the passage.
Range add_value(const MappedView& text, Quoting quoting, std::string_view ending,
                std::string_view raw, PieceBuilder& out);

/// For the value that was added last, where fields were asked for: see Piece::in_value.
void name_value(const MappedView& text, std::string field, PieceBuilder& out);

}  // namespace hushpage::sources
