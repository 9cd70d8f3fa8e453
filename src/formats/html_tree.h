#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hushpage {

/// An element, or without a name, a text.
struct HtmlNode {
  std::string name, text;
  std::map<std::string, std::string> attributes;
  std::vector<HtmlNode> children;

  std::string attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? "" : found->second;
  }
};

/// A model's HTML, however malformed or cut off. No text is lost: `vector<int>`, `<a@b.com>` and
/// `<script>` are text, and so is all that lies deeper than the limit on nesting.
std::vector<HtmlNode> parse_html(std::string_view html);

/// A page that has been written anew from allowed tags.
std::vector<HtmlNode> parse_html_page(std::string_view html);

}  // namespace hushpage
