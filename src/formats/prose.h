#pragma once

// What the writers for human readers share: Markdown, HTML and plain text.

#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

namespace hushpage {

/// Joins the parts that are not empty.
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Writes each block, and joins the results.
template <typename Write>
std::string join_blocks(const std::vector<Block>& blocks, std::string_view separator,
                        const Write& write) {
  std::vector<std::string> parts;
  parts.reserve(blocks.size());
  for (const Block& block : blocks) parts.push_back(write(block));
  return join(parts, separator);
}

/// Its own text, for a format without styles. What is struck out must not read as if it stood.
std::string plain_text_of(const Block& block);

/// A line per key with its values ("Name: Oren"), and one per value that no key leads to.
std::vector<std::string> field_lines(const std::vector<Field>& fields);

/// An item's marker as Markdown needs it. One that Markdown lacks, such as "(ii)", follows a dash.
std::string list_marker(const Block& list, std::size_t index);

/// Whether following a link is harmless: relative, or by http, https or mailto.
bool is_safe_link(std::string_view link);

/// An HTML comment that says what a page lacks; empty for a complete page.
std::string incomplete_page_comment(const PageReport& report);
/// What follows the page's number in that comment.
std::string incomplete_page_ending(PageStatus status);

}  // namespace hushpage
