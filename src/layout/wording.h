#pragma once

// What the words themselves say of a line's part on the page.

#include <optional>

#include "layout/fragments.h"

namespace hushpage::layout {

/// Such as "•", "12." or "(b)".
bool is_list_marker(std::string_view word);
/// Whether it is ticked; nothing if the word is no check box.
std::optional<bool> state_of_box(std::string_view word);
/// Such as "-1,200.5", "(12%)" or "$40".
bool is_figure(std::string_view text);
/// Such as "12", "xiv", "- 3 -" or "Page 3 of 10".
bool is_page_number(std::string_view text);
/// How many parts the number of "2.1 Wiring" has; 0 without one.
int numbering_depth(std::string_view heading);

/// "Figure 4.5: …", but not "Figure 4.5 shows".
bool starts_caption(std::string_view text);
/// "Source: …" or "Note: …".
bool starts_note(std::string_view text);

/// By its first letter, past any bracket or quote.
bool is_in_lower_case(std::string_view text);
/// Past any bracket, quote or footnote mark.
bool ends_sentence(std::string_view text);
/// Whether `next` plainly goes on with the sentence of `line`.
bool runs_on(std::string_view line, std::string_view next);

/// Long enough to be a line of running text.
bool is_prose(const Fragment& fragment);

}  // namespace hushpage::layout
