#include "models/granite_docling/box_drafter.h"

#include <algorithm>
#include <string_view>

namespace hushpage::granite_docling {
namespace {

bool opens_element_with_box(std::string_view piece) {
  constexpr std::string_view kElements[] = {
      "<text>",        "<title>",   "<section_header", "<list_item>", "<page_header>",
      "<page_footer>", "<caption>", "<footnote>",      "<formula>",   "<code>",
      "<otsl>",        "<picture>", "<chart>",         "<checkbox"};
  return piece.ends_with('>') && std::ranges::any_of(kElements, [&](std::string_view tag) {
           return piece.starts_with(tag);
         });
}

// How many edges of a box `text` ends with, the last still without its ">".
int open_edges(std::string_view text) {
  constexpr std::string_view kEdge = "<loc_";
  for (int edges = 0;; ++edges) {
    const std::string_view before = text.substr(0, text.find_last_not_of("0123456789") + 1);
    if (before.size() == text.size() || !before.ends_with(kEdge)) return edges;
    text = before.substr(0, before.size() - kEdge.size());
    if (text.ends_with('>')) text.remove_suffix(1);
  }
}

}  // namespace

BoxDrafter::BoxDrafter(const ByteLevelBpe& tokenizer)
    : tokenizer_(tokenizer),
      first_edge_(tokenizer.encode_template("<loc_")),
      next_edge_(tokenizer.encode_template("><loc_")),
      line_feed_(tokenizer.encode_text("\n")) {}

std::vector<TokenId> BoxDrafter::operator()(std::span<const TokenId> written) const {
  const std::string_view last = tokenizer_.piece(written.back());
  if (opens_element_with_box(last)) return first_edge_;
  if (last.starts_with("</") && last.ends_with('>')) return line_feed_;
  constexpr std::size_t kLongestBox = 24;
  const int edges =
      open_edges(tokenizer_.decode(written.last(std::min(written.size(), kLongestBox))));
  return edges > 0 && edges < 4 ? next_edge_ : std::vector<TokenId>();
}

}  // namespace hushpage::granite_docling
