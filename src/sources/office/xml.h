#pragma once

// The XML of Office files. Names have the usual prefix of their namespace, whatever the file
// chose, and what is of a namespace that we do not know is dropped as it is parsed.

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hushpage::office {

/// `words` stand between spaces, and their case counts.
bool is_listed(std::string_view word, std::string_view words);

struct Element {
  /// Empty if it has no such attribute.
  const std::string& operator[](std::string_view key) const;
  bool has(std::string_view key) const;
  void set(std::string_view key, std::string value);
  /// `keys` stand between spaces: " id name ".
  void erase(std::string_view keys);
  /// 0 if it has none.
  double number(std::string_view key) const;
  bool is_true(std::string_view key) const { return (*this)[key] == "1" || (*this)[key] == "true"; }

  /// `names` stand between spaces.
  bool is(std::string_view names) const;
  explicit operator bool() const { return !name.empty(); }

  /// The first of that name, or one without a name.
  const Element& child(std::string_view child_name) const;
  /// The same among all its descendants.
  const Element& descendant(std::string_view descendant_name) const;
  /// Null if it has none.
  Element* find(std::string_view child_name);

  /// Makes `sweep` take it away, with all it holds.
  void remove() { name.clear(); }
  /// Makes `sweep` put its children in its place.
  void unwrap() { name = kUnwrapped; }
  void sweep();

  static constexpr const char* kUnwrapped = "-";

  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<Element> children;
  std::string text;  ///< Of one without children.
};

/// Calls `visit` on an element and then on all that it holds, but on nothing that is removed.
template <typename Node, typename Visit>
void for_each_element(Node& element, const Visit& visit) {
  if (element) visit(element);
  if (!element) return;
  for (Node& child : element.children) for_each_element(child, visit);
}

/// For a part too long to hold: elements of this name, in the root or one below, go to `take`.
struct Streamed {
  std::string_view name;
  std::function<void(const Element& root_so_far, Element)> take;
};

using Chunks = std::function<void(const std::function<void(std::string_view)>&)>;

/// Refuses a document type, and so every entity. Failures give the cause alone.
Element parse_xml(const Chunks& chunks, const Streamed& streamed = {});

void append_xml(const Element& element, std::string& xml);
/// A whole part. `is_strict` chooses the namespaces of ISO 29500 Strict.
std::string write_xml(Element root, bool is_strict);

/// Without the characters that XML cannot hold.
void append_escaped(std::string_view text, std::string& xml);

}  // namespace hushpage::office
