#include "sources/office/xml.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <exception>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "sources/office/namespaces.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

const Element& nothing() {
  static const Element element;
  return element;
}

std::string_view view_of(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

class Parser {
 public:
  explicit Parser(const Streamed& streamed) : streamed_(streamed) {
    [[maybe_unused]] static const bool is_ready = (xmlInitParser(), true);
    xmlSAXHandler handler{};
    handler.initialized = XML_SAX2_MAGIC;
    handler.internalSubset = [](void* self, const xmlChar*, const xmlChar*, const xmlChar*) {
      guarded(self, [](Parser&) { fail(ErrorCode::input, "it has a DTD, which is never read"); });
    };
    handler.startElementNs = [](void* self, const xmlChar* name, const xmlChar*, const xmlChar* uri,
                                int declared, const xmlChar** declarations, int count, int,
                                const xmlChar** attributes) {
      guarded(self, [&](Parser& parser) {
        parser.declare({declarations, static_cast<std::size_t>(declared) * 2});
        parser.open(name, uri, {attributes, static_cast<std::size_t>(count) * 5});
      });
    };
    handler.endElementNs = [](void* self, const xmlChar*, const xmlChar*, const xmlChar*) {
      guarded(self, [](Parser& parser) { parser.close(); });
    };
    handler.characters = [](void* self, const xmlChar* text, int size) {
      guarded(self, [&](Parser& parser) {
        parser.add_text({reinterpret_cast<const char*>(text), static_cast<std::size_t>(size)});
      });
    };
    handler.cdataBlock = handler.ignorableWhitespace = handler.characters;
    handler.serror = [](void*, auto) {};
    context_.reset(xmlCreatePushParserCtxt(&handler, this, nullptr, 0, nullptr));
    if (!context_) throw std::bad_alloc();
    // Only the five built-in entities exist. Without this, "&" in an attribute stays a reference.
    xmlCtxtUseOptions(context_.get(), XML_PARSE_NONET | XML_PARSE_NOENT);
  }

  void feed(std::string_view chunk, bool is_last) {
    xmlParseChunk(context_.get(), chunk.data(), static_cast<int>(chunk.size()), is_last ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (context_->wellFormed == 0) fail(ErrorCode::input, "its XML is not well formed");
  }

  Element finish() && {
    feed("", true);
    if (open_.front().children.empty()) fail(ErrorCode::input, "its XML is of an unknown kind");
    return std::move(open_.front().children.front());
  }

 private:
  // No exception may pass through libxml2.
  template <typename Work>
  static void guarded(void* self, const Work& work) {
    Parser& parser = *static_cast<Parser*>(self);
    try {
      if (!parser.failure_) work(parser);
    } catch (...) {
      parser.failure_ = std::current_exception();
      xmlStopParser(parser.context_.get());
    }
  }

  // libxml2 keeps each distinct string once, so its address identifies it.
  const Namespace* namespace_at(const xmlChar* uri) {
    const auto [known, is_new] = namespaces_.try_emplace(uri);
    if (is_new) known->second = namespace_of(view_of(uri));
    return known->second;
  }

  void declare(std::span<const xmlChar*> declarations) {
    for (std::size_t i = 0; i < declarations.size(); i += 2)
      by_prefix_[std::string(view_of(declarations[i]))] = namespace_at(declarations[i + 1]);
  }

  static std::string name_in(const Namespace& space, const xmlChar* local) {
    std::string name(space.prefix);
    return name.append(name.empty() ? "" : ":").append(view_of(local));
  }

  // False if it needs what we drop; its fallback then stands for it.
  bool translate_choice(Element& choice) const {
    std::istringstream prefixes(choice["Requires"]);
    std::string usual;
    for (std::string prefix; prefixes >> prefix;) {
      const auto known = by_prefix_.find(prefix);
      if (known == by_prefix_.end() || known->second == nullptr || known->second->prefix.empty())
        return false;
      usual.append(usual.empty() ? "" : " ").append(known->second->prefix);
    }
    choice.set("Requires", usual);
    return !usual.empty();
  }

  void open(const xmlChar* local, const xmlChar* uri, std::span<const xmlChar*> attributes) {
    if (open_.size() + skipped_ > limits::kXmlDepth)
      fail_past_limit("its XML is deeper than the limit of ", limits::kXmlDepth, " levels");
    const Namespace* space = skipped_ > 0 ? nullptr : namespace_at(uri);
    // Only VML's root has no namespace.
    if (space == nullptr || (uri == nullptr && open_.size() > 1)) return void(++skipped_);
    Element element{name_in(*space, local)};
    element.attributes.reserve(attributes.size() / 5);
    for (std::size_t i = 0; i < attributes.size(); i += 5) {
      const Namespace* own =
          attributes[i + 2] == nullptr ? &kNoNamespace : namespace_at(attributes[i + 2]);
      if (own == nullptr || (own != &kNoNamespace && own->prefix.empty())) continue;
      element.attributes.emplace_back(name_in(*own, attributes[i]),
                                      std::string(attributes[i + 3], attributes[i + 4]));
    }
    if (element.name == "mc:Choice" && !translate_choice(element)) return void(++skipped_);
    if (is_streamed(element)) held_before_ = held_;
    held_ += 1 + element.attributes.size();
    if (held_ > limits::kXmlNodes)
      fail_past_limit("a part has more elements and attributes than the limit of ",
                      limits::kXmlNodes);
    open_.push_back(std::move(element));
  }

  void add_text(std::string_view text) {
    Element& element = open_.back();
    if (skipped_ > 0 || !element.children.empty()) return;
    element.text += text;
    if (element.text.size() > limits::kValueBytes)
      fail_past_limit("a text is longer than the limit of ", limits::kValueBytes >> 20U, " MiB");
  }

  bool is_streamed(const Element& element) const {
    return element.name == streamed_.name && (open_.size() == 2 || open_.size() == 3);
  }

  void close() {
    if (skipped_ > 0) return void(--skipped_);
    Element element = std::move(open_.back());
    open_.pop_back();
    open_.back().text.clear();
    if (!is_streamed(element)) return open_.back().children.push_back(std::move(element));
    held_ = held_before_;
    streamed_.take(open_[1], std::move(element));
  }

  const Streamed& streamed_;
  std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> context_{nullptr, xmlFreeParserCtxt};
  std::exception_ptr failure_;
  std::vector<Element> open_{1};  // The first holds the root.
  std::size_t skipped_ = 0;       // How deep within a dropped element.
  std::size_t held_ = 0, held_before_ = 0;
  std::map<const xmlChar*, const Namespace*> namespaces_;
  std::map<std::string, const Namespace*> by_prefix_;
};

std::string_view prefix_of(std::string_view name) {
  const std::size_t colon = name.find(':');
  return colon == std::string_view::npos ? "" : name.substr(0, colon);
}

}  // namespace

bool is_listed(std::string_view word, std::string_view words) {
  for (std::size_t at = words.find(word); !word.empty() && at != std::string_view::npos;
       at = words.find(word, at + 1)) {
    if (at > 0 && words[at - 1] == ' ' && words.substr(at + word.size()).starts_with(' '))
      return true;
  }
  return false;
}

const std::string& Element::operator[](std::string_view key) const {
  for (const auto& [own, value] : attributes) {
    if (own == key) return value;
  }
  return nothing().text;
}

bool Element::has(std::string_view key) const { return &(*this)[key] != &nothing().text; }

void Element::set(std::string_view key, std::string value) {
  for (auto& [own, old] : attributes) {
    if (own == key) return void(old = std::move(value));
  }
  attributes.emplace_back(key, std::move(value));
}

void Element::erase(std::string_view keys) {
  std::erase_if(attributes,
                [&](const auto& attribute) { return is_listed(attribute.first, keys); });
}

double Element::number(std::string_view key) const {
  constexpr double kLargest = 1e15;
  const std::string& digits = (*this)[key];
  double value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return std::abs(value) <= kLargest ? value : 0;
}

bool Element::is(std::string_view names) const { return is_listed(name, names); }

const Element& Element::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &Element::name);
  return found == children.end() ? nothing() : *found;
}

const Element& Element::descendant(std::string_view descendant_name) const {
  for (const Element& one : children) {
    if (one.name == descendant_name) return one;
    if (const Element& found = one.descendant(descendant_name)) return found;
  }
  return nothing();
}

Element* Element::find(std::string_view child_name) {
  const auto found = std::ranges::find(children, child_name, &Element::name);
  return found == children.end() ? nullptr : &*found;
}

void Element::sweep() {
  std::erase_if(children, [](const Element& one) { return !one; });
  for (Element& one : children) one.sweep();
  if (std::ranges::count(children, kUnwrapped, &Element::name) == 0) return;
  for (Element& one : std::exchange(children, {})) {
    if (one.name == kUnwrapped) {
      std::ranges::move(one.children, std::back_inserter(children));
    } else {
      children.push_back(std::move(one));
    }
  }
}

Element parse_xml(const Chunks& chunks, const Streamed& streamed) {
  Parser parser(streamed);
  chunks([&](std::string_view chunk) { parser.feed(chunk, false); });
  return std::move(parser).finish();
}

void append_escaped(std::string_view text, std::string& xml) {
  for (const char byte : text) {
    switch (byte) {
      case '&': xml += "&amp;"; break;
      case '<': xml += "&lt;"; break;
      case '>': xml += "&gt;"; break;
      case '"': xml += "&quot;"; break;
      case '\t': xml += "&#9;"; break;
      case '\n': xml += "&#10;"; break;
      case '\r': xml += "&#13;"; break;
      default:
        if (static_cast<unsigned char>(byte) >= ' ') xml += byte;
    }
  }
}

void append_xml(const Element& element, std::string& xml) {
  xml.append("<").append(element.name);
  for (const auto& [key, value] : element.attributes) {
    xml.append(" ").append(key).append("=\"");
    append_escaped(value, xml);
    xml += '"';
  }
  if (element.children.empty() && element.text.empty()) return void(xml += "/>");
  xml += '>';
  append_escaped(element.text, xml);
  for (const Element& child : element.children) append_xml(child, xml);
  xml.append("</").append(element.name).append(">");
}

std::string write_xml(Element root, bool is_strict) {
  std::set<std::string, std::less<>> used;
  for_each_element(root, [&](Element& element) {
    element.erase(" mc:Ignorable mc:ProcessContent mc:MustUnderstand ");
    used.emplace(prefix_of(element.name));
    for (const auto& [key, value] : element.attributes) {
      if (!prefix_of(key).empty()) used.emplace(prefix_of(key));
    }
    if (element.name != "mc:Choice") return;
    std::istringstream required(element["Requires"]);
    for (std::string prefix; required >> prefix;) used.insert(prefix);
  });
  // The package's own parts have their namespaces already, and VML's root has none.
  if (root.has("xmlns") || root.name == "xml") used.erase("");
  std::string ignorable;
  for (const Namespace& space : namespaces()) {
    if (space.is_ignorable && used.contains(space.prefix))
      ignorable.append(ignorable.empty() ? "" : " ").append(space.prefix);
  }
  if (!ignorable.empty()) used.insert("mc");
  for (const Namespace& space : namespaces()) {
    if (space.prefix == "xml" || used.erase(std::string(space.prefix)) == 0) continue;
    root.set(concat("xmlns", space.prefix.empty() ? "" : ":", space.prefix), space.uri(is_strict));
  }
  if (!ignorable.empty()) root.set("mc:Ignorable", ignorable);
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
  append_xml(root, xml);
  return xml;
}

}  // namespace hushpage::office
