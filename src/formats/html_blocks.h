#pragma once

#include <functional>
#include <string_view>

#include "document/document.h"

namespace hushpage {

/// Adds the blocks of Surya's HTML: sibling divs with a `data-label` and a `data-bbox`, whose 0 to
/// 1000 span `frame`. The HTML is untrusted. Only text, structure and emphasis are taken from it,
/// and any tag that is not one of those stays text.
void parse_html_blocks(std::string_view html, const Box& frame, Page& page);

/// Makes a picture's block from its description and its `src`.
using MakePicture = std::function<Block(std::string, const std::string&)>;

/// The blocks of a page that has been written anew from allowed tags.
std::vector<Block> parse_web_page(std::string_view html, const MakePicture& make_picture);

}  // namespace hushpage
