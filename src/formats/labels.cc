#include "formats/labels.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "text/unicode.h"

namespace hushpage {
namespace {

template <typename Value>
using Named = std::pair<Value, std::string_view>;

constexpr Named<BlockKind> kLabels[] = {
    {BlockKind::title, "title"},
    {BlockKind::heading, "section_header"},
    {BlockKind::text, "text"},
    {BlockKind::paragraph, "paragraph"},
    {BlockKind::caption, "caption"},
    {BlockKind::footnote, "footnote"},
    {BlockKind::page_header, "page_header"},
    {BlockKind::page_footer, "page_footer"},
    {BlockKind::reference, "reference"},
    {BlockKind::handwritten_text, "handwritten_text"},
    {BlockKind::checkbox_selected, "checkbox_selected"},
    {BlockKind::checkbox_unselected, "checkbox_unselected"},
    {BlockKind::formula, "formula"},
    {BlockKind::code, "code"},
    {BlockKind::list_item, "list_item"},
    {BlockKind::list, "list"},
    {BlockKind::inline_run, "inline"},
    {BlockKind::group, "unspecified"},
    {BlockKind::table, "table"},
    {BlockKind::picture, "picture"},
    {BlockKind::key_values, "key_value_region"},
    // Further names that are read but never written.
    {BlockKind::list, "ordered_list"},
    {BlockKind::table, "document_index"},
    {BlockKind::picture, "chart"},
};

template <typename Value, std::size_t kCount>
std::string_view name_in(const Named<Value> (&names)[kCount], Value value) {
  return std::ranges::find(names, value, &Named<Value>::first)->second;
}

template <typename Value, std::size_t kCount>
std::optional<Value> value_in(const Named<Value> (&names)[kCount], std::string_view name) {
  const auto* found = std::ranges::find(names, name, &Named<Value>::second);
  return found == std::end(names) ? std::nullopt : std::optional(found->first);
}

}  // namespace

std::string_view label_of(BlockKind kind) { return name_in(kLabels, kind); }
std::optional<BlockKind> kind_of_label(std::string_view label) { return value_in(kLabels, label); }

std::optional<PageStatus> status_of_name(std::string_view name) {
  using enum PageStatus;
  for (const PageStatus status : {complete, token_limit, loop, damaged, failed, unread}) {
    if (name == name_of(status)) return status;
  }
  return std::nullopt;
}

std::string_view docling_language(std::string_view language) {
  // The schema rejects any other value.
  constexpr std::string_view kKnown =
      " Ada Awk Bash bc C C# C++ CMake COBOL CSS Ceylon Clojure Crystal Cuda Cython D Dart dc"
      " Dockerfile DocLang Elixir Erlang FORTRAN Forth Go HTML Haskell Haxe Java JavaScript JSON"
      " Julia Kotlin Latex Lisp Lua Matlab MoonScript Nim OCaml ObjectiveC Octave PHP Pascal Perl"
      " Prolog Python Racket Ruby Rust SML SQL Scala Scheme Swift Tikz TypeScript VisualBasic XML"
      " YAML ";
  const bool is_known = language.find(' ') == std::string_view::npos &&
                        kKnown.find(" " + std::string(language) + " ") != std::string_view::npos;
  return is_known ? language : "unknown";
}

std::string humanize(std::string_view label) {
  std::string words = replace_all(label, "_", " ");
  if (!words.empty() && words[0] >= 'a' && words[0] <= 'z') words[0] += 'A' - 'a';
  return words;
}

}  // namespace hushpage
