#include "sources/markup/tag.h"

#include <algorithm>

#include "sources/tables/key_path.h"

namespace hushpage::sources {
namespace {

bool starts_name(char byte) { return is_ascii_letter(byte) || byte == '_' || (byte & 0x80) != 0; }

bool is_space(char byte) { return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'; }

template <typename Test>
std::size_t skip(std::string_view text, std::size_t at, const Test& is_skipped) {
  while (at < text.size() && is_skipped(text[at])) ++at;
  return at;
}

// One that is never closed takes the rest of the text.
Tag delimited(std::string_view text, std::size_t begin, std::string_view closing, Tag::Kind kind) {
  const std::size_t end = std::min(text.find(closing, begin), text.size());
  return {.kind = kind,
          .end = std::min(end + closing.size(), text.size()),
          .inside = {begin, end},
          .is_cut_short = end == text.size()};
}

Tag declaration_at(std::string_view text, std::size_t at) {
  const std::size_t end = text.find_first_of("<>", at + 2);
  if (end == std::string_view::npos) return {.is_cut_short = true};
  // The declarations within a document type's brackets are tags of their own.
  return {Tag::Kind::declaration, text[end] == '>' ? end + 1 : end, {at + 2, end}};
}

// Reads one from `at` on, and returns its end. That is `at` if there is none.
std::size_t read_attribute(std::string_view text, std::size_t at, Tag& tag) {
  const auto is_plain = [](char byte) {
    return !is_space(byte) && std::string_view("<>=\"'/\\").find(byte) == std::string_view::npos;
  };
  const Range name{at, skip(text, at, is_plain)};
  if (name.size() == 0) return at;
  const std::size_t sign = skip(text, name.end, is_space);
  if (!text.substr(sign).starts_with('=')) {
    if (tag.attributes.empty() || tag.attributes.back().name.size() > 0)
      tag.attributes.push_back({{}, name});
    return tag.attributes.back().value.end = name.end;
  }
  const std::size_t value = skip(text, sign + 1, is_space);
  if (value < text.size() && (text[value] == '"' || text[value] == '\'')) {
    const std::size_t end = text.find(text[value], value + 1);
    if (end == std::string_view::npos) return text.size();
    tag.attributes.push_back({name, {value + 1, end}, true});
    return end + 1;
  }
  const std::size_t end = skip(text, value, [](char byte) {
    return !is_space(byte) && byte != '>' && byte != '<' && byte != '"';
  });
  tag.attributes.push_back({name, {value, end}});
  return end;
}

}  // namespace

Tag tag_at(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at + 1);
  if (rest.starts_with("!--")) return delimited(text, at + 4, "-->", Tag::Kind::comment);
  if (rest.starts_with("![CDATA[")) return delimited(text, at + 9, "]]>", Tag::Kind::cdata);
  if (rest.size() > 1 && (rest[0] == '!' || rest[0] == '?') &&
      (starts_name(rest[1]) || rest[1] == '['))
    return declaration_at(text, at);

  const bool is_end = rest.starts_with('/');
  const std::size_t name = at + (is_end ? 2 : 1);
  if (name >= text.size() || !starts_name(text[name])) return {.is_cut_short = rest.size() < 2};
  Tag tag{is_end ? Tag::Kind::end : Tag::Kind::start};
  tag.inside = {name, skip(text, name, [](char byte) {
                  return starts_name(byte) || is_ascii_digit(byte) || byte == '-' || byte == '.' ||
                         byte == ':';
                })};
  constexpr std::size_t kMostAttributes = 1024;
  for (at = tag.inside.end; tag.attributes.size() < kMostAttributes;) {
    const std::size_t next = skip(text, at, is_space);
    tag.closes_itself = text.substr(next).starts_with("/>");
    if (tag.closes_itself || text.substr(next).starts_with('>')) {
      tag.end = next + (tag.closes_itself ? 2 : 1);
      return tag;
    }
    if (next + 1 >= text.size()) return {.is_cut_short = true};
    if (is_end || next == tag.inside.end) break;
    at = read_attribute(text, next, tag);
    if (at == next) break;
  }
  return {};
}

std::size_t raw_text_end(std::string_view text, const Tag& tag) {
  if (tag.kind != Tag::Kind::start || tag.closes_itself) return tag.end;
  for (const std::string_view name : {" script ", " style "}) {
    if (!is_one_of(tag.inside.in(text), name)) continue;
    std::size_t at = text.find("</", tag.end);
    while (at != std::string_view::npos && !is_one_of(text.substr(at + 2, tag.inside.size()), name))
      at = text.find("</", at + 2);
    return std::min(at, text.size());
  }
  return tag.end;
}

Role role_of(std::string_view name, bool is_xml) {
  struct Names {
    Role role;
    std::string_view shared, html;
  };
  constexpr Names kNames[] = {
      {Role::inside, " b i u em strong span emphasis bold italic ",
       " a abbr bdi bdo big cite code del dfn font ins kbd mark nobr q s samp small strike time tt"
       " var wbr img input "},
      {Role::cell, " td th ", " "},
      {Role::row, " tr ", " "},
      {Role::line, " br div ", " pre textarea button select option "},
      {Role::block, " p li ",
       " h1 h2 h3 h4 h5 h6 ul ol dl hr html head body title meta link script style blockquote"
       " center form fieldset legend caption thead tbody tfoot col colgroup article aside details"
       " summary figure figcaption footer header main nav section noscript iframe "},
      {Role::raised, " sup sub ", " "},
      {Role::term, " dt ", " label "},
      {Role::meaning, " dd ", " "},
      {Role::table, " table ", " "},
  };
  for (const Names& names : kNames) {
    if (is_one_of(name, names.shared) || (!is_xml && is_one_of(name, names.html)))
      return names.role;
  }
  return Role::data;
}

bool is_void(std::string_view name) {
  return is_one_of(name, " br hr img input meta link wbr col area base embed source track ");
}

}  // namespace hushpage::sources
