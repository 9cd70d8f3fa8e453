#pragma once

// DocTags escapes nothing, so whether "<title>" is structure or a page's own text depends on what
// surrounds it. This file makes that decision; doctags_parser.cc builds the blocks.

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hushpage::doctags {

/// Positions run from 0 to this across a page.
inline constexpr int kGrid = 500;

struct Tag {
  std::string_view name;
  bool closes = false;
  std::size_t size = 0;  ///< With its brackets.

  bool opens(std::string_view element) const { return !closes && name == element; }
  /// N, if the name is the prefix and a number N.
  std::optional<int> number_after(std::string_view prefix) const;
  bool is_cell() const;
  bool is_list() const;
  bool is_field() const;
  /// Has content and a closing tag.
  bool is_element() const;
  /// Any of the above, or another tag of the format.
  bool is_known() const;
};

/// The tag at the very start of `text`, if there is one.
std::optional<Tag> tag_at(std::string_view text);

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  /// These three pass over white space first.
  bool at_end();
  std::optional<Tag> peek();
  bool accept_closing(std::string_view element);

  void skip(const Tag& tag) { rest_.remove_prefix(tag.size); }

  /// Takes every <loc_N> that follows. The first four are returned: left, top, right, bottom.
  std::optional<std::array<int, 4>> read_box();

  /// Takes text up to the next structure, trimmed. `open` lists the open elements, innermost last.
  std::string read_text(std::span<const std::string_view> open);

 private:
  void skip_space();
  bool ends_text(std::size_t at, std::span<const std::string_view> open) const;

  std::string_view rest_;
};

/// Parts each "<" from a tag name of the format with a word joiner, which read_text removes again.
std::string protect_text(std::string_view text);

}  // namespace hushpage::doctags
