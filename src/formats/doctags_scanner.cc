#include "formats/doctags_scanner.h"

#include <algorithm>
#include <charconv>
#include <initializer_list>

#include "formats/labels.h"
#include "text/unicode.h"

namespace hushpage::doctags {
namespace {

constexpr std::string_view kWordJoiner = "\u2060";
constexpr std::string_view kLocation = "loc_";

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

bool is_end_token(const Tag& tag) {
  return is_one_of(tag.name, {"|end_of_text|", "end_of_utterance"});
}

// A page's own text does not go on with a box, or with the first item of a list.
bool begins_element(const Tag& tag, std::string_view after) {
  const auto next = tag_at(after);
  return !tag.closes && tag.is_element() && next &&
         (next->number_after(kLocation) || (tag.is_list() && next->opens("list_item")));
}

// A closing tag is text if words follow it, and then more of the same element.
bool is_quoted_closing(const Tag& closing, std::string_view after) {
  for (std::size_t at = after.find('<'); at != std::string_view::npos;
       at = after.find('<', at + 1)) {
    const auto next = tag_at(after.substr(at));
    if (!next || !next->is_known()) continue;
    return !trim(after.substr(0, at)).empty() && next->name == closing.name &&
           !begins_element(*next, after.substr(at + next->size));
  }
  return false;
}

}  // namespace

std::optional<int> Tag::number_after(std::string_view prefix) const {
  if (!name.starts_with(prefix)) return std::nullopt;
  int number = 0;
  const auto [end, error] = std::from_chars(name.begin() + prefix.size(), name.end(), number);
  if (end != name.end() || error == std::errc::invalid_argument) return std::nullopt;
  return error == std::errc() ? number : kGrid;
}

bool Tag::is_cell() const {
  return !closes &&
         is_one_of(name, {"fcel", "ecel", "lcel", "ucel", "xcel", "ched", "rhed", "srow", "nl"});
}

bool Tag::is_list() const { return is_one_of(name, {"ordered_list", "unordered_list"}); }

bool Tag::is_field() const { return number_after("key_") || number_after("value_"); }

bool Tag::is_element() const {
  // "<table>" is a class of picture; the other three are labels in JSON alone.
  if (is_one_of(name, {"table", "list", "section_header", "unspecified"})) return false;
  return kind_of_label(name) || is_list() || is_field() || number_after("section_header_level_") ||
         is_one_of(name, {"otsl", "smiles", "form", "group", "references"});
}

bool Tag::is_known() const {
  return is_element() || is_cell() || is_end_token(*this) || number_after(kLocation) ||
         number_after("link_") || is_one_of(name, {"doctag", "page_break"});
}

std::optional<Tag> tag_at(std::string_view text) {
  constexpr std::size_t kLongestName = 48;
  constexpr std::string_view kNameCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_#+-|";
  if (!text.starts_with('<')) return std::nullopt;
  const bool closes = text.starts_with("</");
  const std::string_view inside = text.substr(closes ? 2 : 1, kLongestName);
  const std::size_t end = inside.find_first_not_of(kNameCharacters);
  if (end == 0 || end == std::string_view::npos || inside[end] != '>') return std::nullopt;
  return Tag{inside.substr(0, end), closes, end + (closes ? 3 : 2)};
}

void Scanner::skip_space() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n\r\f\v"), rest_.size()));
}

bool Scanner::at_end() {
  skip_space();
  return rest_.empty();
}

std::optional<Tag> Scanner::peek() {
  skip_space();
  return tag_at(rest_);
}

bool Scanner::accept_closing(std::string_view element) {
  const auto tag = peek();
  if (!tag || !tag->closes || tag->name != element) return false;
  skip(*tag);
  return true;
}

std::optional<std::array<int, 4>> Scanner::read_box() {
  std::array<int, 4> edges{};
  std::size_t count = 0;
  for (auto tag = tag_at(rest_); tag && tag->number_after(kLocation); tag = tag_at(rest_)) {
    if (count < edges.size()) edges[count++] = std::clamp(*tag->number_after(kLocation), 0, kGrid);
    skip(*tag);
  }
  // The token limit can fall inside a box.
  constexpr std::string_view kOpening = "<loc_";
  if (rest_.size() <= kOpening.size() + 3 &&
      kOpening.starts_with(rest_.substr(0, rest_.find_last_not_of("0123456789") + 1)) &&
      rest_.starts_with('<')) {
    rest_ = {};
  }
  return count == edges.size() ? std::optional(edges) : std::nullopt;
}

bool Scanner::ends_text(std::size_t at, std::span<const std::string_view> open) const {
  const auto tag = tag_at(rest_.substr(at));
  if (!tag || !tag->is_known()) return false;
  const std::string_view after = rest_.substr(at + tag->size);
  if (is_end_token(*tag)) return true;
  if (tag->closes && tag->name == "doctag") return trim(after).empty() || tag_at(trim(after));

  const Tag inner{open.empty() ? "" : open.back()};
  const bool is_loose = open.empty() || inner.is_list() ||
                        is_one_of(inner.name, {"form", "group", "inline", "key_value_region"});
  if (is_loose) return true;
  if (tag->closes && std::ranges::count(open, tag->name) > 0)
    return !is_quoted_closing(*tag, after);
  if (tag->closes) {  // The wrong closing tag, if the next element follows at once.
    const auto next = tag_at(trim(after));
    return next && begins_element(*next, trim(after).substr(next->size));
  }
  if (is_one_of(inner.name, {"otsl", "chart", "picture", "document_index"})) {
    return tag->is_cell() || begins_element(*tag, after);
  }
  if (inner.is_field())
    return tag->is_field() || tag->number_after("link_") || begins_element(*tag, after);
  return begins_element(*tag, after);
}

std::string Scanner::read_text(std::span<const std::string_view> open) {
  std::size_t end = rest_.find('<');
  while (end != std::string_view::npos && !ends_text(end, open)) end = rest_.find('<', end + 1);
  const std::string_view text = rest_.substr(0, end);
  rest_.remove_prefix(text.size());
  return replace_all(trim(text), "<" + std::string(kWordJoiner), "<");
}

std::string protect_text(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    safe += text[at];
    const auto tag = tag_at(text.substr(at));
    if (tag && tag->is_known()) safe += kWordJoiner;
  }
  return safe;
}

}  // namespace hushpage::doctags
