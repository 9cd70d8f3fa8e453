#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "sources/markup/markup_table.h"
#include "sources/markup/tag.h"
#include "sources/tables/key_path.h"

namespace hushpage::sources {

/// Adds XML or HTML to a passage: its text as a reader sees it, and its elements, attributes and
/// cells as fields. Tags stay in the file, whatever is replaced around them.
class MarkupDecoder {
 public:
  enum class Dialect { xml, html, embedded };

  /// Within other text, `closed_names` are those that have an end tag there.
  MarkupDecoder(Dialect dialect, PieceBuilder& out,
                const std::unordered_set<std::string_view>* closed_names = nullptr)
      : dialect_(dialect), out_(out), closed_names_(closed_names) {}

  /// Adds `text` from `at` on, and returns where it stopped: at its end or, within other text,
  /// after the last element of a series. Elements that are still open go on in the next call.
  std::size_t add(const MappedView& text, std::size_t at);

 private:
  /// What parts the last text from the next; the widest counts.
  enum class Gap { none, space, line, paragraph, boundary };

  struct Element {
    std::string name;
    Role role = Role::data;
    std::uint64_t number = 0;
    std::string label;  // From an attribute, or from a term before it.
    MarkupTable::Span span;
    std::optional<std::size_t> text_begin;
    std::size_t boundaries = 0;  // The passage had so many when its text began.
    bool has_own_text = false;
    std::string pair_name;  // From a child such as <key>, for the next child.
  };

  bool is_tag(std::string_view text, const Tag& tag) const;
  Role role_in_place(std::string_view name) const;
  void add_tag(const MappedView& text, const Tag& tag);
  void open(const MappedView& text, const Tag& tag);
  void close_implied(Role role, std::string_view name);
  void close_from(std::size_t depth);
  void close_last();
  void state_field(Element& element, Range place);
  void widen_gap(Role role, std::string_view name);
  void add_words(const MappedView& text, const Escapes& escapes, Quoting quoting);
  void end_gap(std::size_t raw_end, std::string_view next);

  Dialect dialect_;
  PieceBuilder& out_;
  const std::unordered_set<std::string_view>* closed_names_;
  std::vector<Element> open_;
  KeyPath path_;
  std::vector<MarkupTable> tables_{1};
  std::string term_;
  std::uint64_t elements_ = 0;
  std::size_t boundaries_ = 0;
  bool is_before_text_ = false;  // The tag that is being read has text right after it.

  // All since the last text: tags, and white space.
  Gap gap_ = Gap::none;
  std::size_t gap_start_ = 0;  // In the file.
  std::string spaces_;
  bool has_closed_ = false, has_closed_data_ = false, has_reopened_ = false;
  Range last_closed_text_;
};

/// Finds markup within one text that is no markup as a whole.
class EmbeddedMarkup {
 public:
  explicit EmbeddedMarkup(std::string_view text);
  /// Whether the "<" at `at` starts a tag, unlike that of "<nuria@example.com>" or "List<int>".
  bool starts_at(std::size_t at) const;
  /// Returns where it ends.
  std::size_t add(const MappedView& text, std::size_t at, PieceBuilder& out) const;

 private:
  std::string_view text_;
  std::unordered_set<std::string_view> closed_names_;
};

}  // namespace hushpage::sources
