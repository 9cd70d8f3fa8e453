#pragma once

// Keeps a page's text from acting as Markdown. docling-core escapes HTML and underscores in prose,
// and nothing in tables. We give the same bytes, except where those would hide or activate text.

#include <string>
#include <string_view>

namespace hushpage::markdown {

std::string escape_prose(std::string_view text);
std::string escape_cell(std::string_view text);
std::string escape_formula(std::string_view latex);
std::string escape_link(std::string_view link);

/// Backticks that `code` cannot close: at least `fewest`.
std::string fence_for(std::string_view code, std::size_t fewest);

}  // namespace hushpage::markdown
