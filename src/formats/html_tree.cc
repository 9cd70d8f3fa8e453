#include "formats/html_tree.h"

#include <libxml/HTMLparser.h>

#include <algorithm>
#include <memory>

#include "base/fail.h"
#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

constexpr std::string_view kTags[] = {
    "a",     "b",     "big",    "blockquote", "br",   "caption", "chem",  "code", "del",
    "div",   "em",    "h1",     "h2",         "h3",   "h4",      "h5",    "h6",   "hr",
    "i",     "img",   "input",  "li",         "math", "ol",      "p",     "pre",  "s",
    "small", "span",  "strong", "sub",        "sup",  "table",   "tbody", "td",   "tfoot",
    "th",    "thead", "tr",     "u",          "ul"};

// "a<b and c>d" is no tag: a real one has nothing but attributes with values, or "checked".
bool starts_tag(std::string_view text) {
  text = text.substr(1, 2000);
  const std::size_t close = text.find_first_of("<>");
  if (close != std::string_view::npos && text[close] == '<') return false;
  text = text.substr(0, close);
  if (text.starts_with('/')) text.remove_prefix(1);
  const std::size_t name_end = std::min(text.find_first_of(" \n/"), text.size());
  const std::string name = lower_case(text.substr(0, name_end));
  const std::string_view rest = trim(text.substr(name_end));
  return std::ranges::count(kTags, name) > 0 &&
         (rest.empty() || rest == "/" || name == "input" ||
          rest.find("=\"") != std::string_view::npos || rest.find("='") != std::string_view::npos ||
          (rest.find('=') != std::string_view::npos && rest.find(' ') == std::string_view::npos));
}

// libxml2 drops unknown tags, comments and control characters, and stops at its own depth limit.
std::string defused(std::string_view html) {
  std::string safe = "<body>";
  for (std::size_t at = 0; at < html.size(); ++at) {
    const char byte = html[at];
    if (byte == '<' && !starts_tag(html.substr(at))) {
      safe += "&lt;";
    } else {
      safe += static_cast<unsigned char>(byte) < ' ' && byte != '\n' && byte != '\t' ? ' ' : byte;
    }
  }
  return safe;
}

std::string string_of(const xmlChar* text) {
  return text == nullptr ? "" : valid_utf8(reinterpret_cast<const char*>(text));
}

std::string content_of(const xmlNode* node) {
  const std::unique_ptr<xmlChar, xmlFreeFunc> content(xmlNodeGetContent(node), xmlFree);
  return string_of(content.get());
}

std::vector<HtmlNode> children_of(const xmlNode* parent, std::size_t levels_left) {
  std::vector<HtmlNode> nodes;
  for (const xmlNode* child = parent->children; child != nullptr; child = child->next) {
    HtmlNode& node = nodes.emplace_back();
    if (child->type != XML_ELEMENT_NODE || levels_left == 0) {
      node.text = content_of(child);
      continue;
    }
    node.name = string_of(child->name);
    for (const xmlAttr* attribute = child->properties; attribute != nullptr;
         attribute = attribute->next) {
      node.attributes[string_of(attribute->name)] =
          attribute->children == nullptr ? "" : content_of(attribute->children);
    }
    node.children = children_of(child, levels_left - 1);
  }
  return nodes;
}

std::vector<HtmlNode> parse(const std::string& html, std::size_t levels) {
  static const bool is_ready = (xmlInitParser(), true);
  constexpr int kOptions = HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                           static_cast<int>(XML_PARSE_HUGE);
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      htmlReadMemory(html.data(), static_cast<int>(html.size()), nullptr, "UTF-8", kOptions),
      xmlFreeDoc);
  const xmlNode* root = is_ready && document ? xmlDocGetRootElement(document.get()) : nullptr;
  if (root == nullptr || root->children == nullptr)
    fail(ErrorCode::internal, "libxml2 cannot parse HTML");
  return children_of(root->children, levels);
}

}  // namespace

std::vector<HtmlNode> parse_html(std::string_view html) {
  constexpr std::size_t kDeepest = 16;
  return parse(defused(valid_utf8(html)), kDeepest);
}

std::vector<HtmlNode> parse_html_page(std::string_view html) {
  constexpr std::size_t kDeepest = 100;
  // libxml2 would drop what follows the end of the body, which a browser shows.
  std::string body = "<body>" + std::string(html);
  for (const char* name : {"html", "head", "body"})
    body = replace_all(body, concat("</", name, '>'), "");
  return parse(body, kDeepest);
}

}  // namespace hushpage
