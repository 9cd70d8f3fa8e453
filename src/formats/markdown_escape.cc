#include "formats/markdown_escape.h"

#include <algorithm>
#include <cctype>

#include "formats/prose.h"
#include "text/unicode.h"

namespace hushpage::markdown {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\t'; }

// Whether two runs of `mark` could enclose something.
bool has_pair(std::string_view text, char mark) {
  bool is_open = false;
  for (std::size_t at = text.find(mark); at != kNone; at = text.find(mark, at)) {
    const bool can_close = mark == '`' || (at > 0 && !is_space(text[at - 1]));
    if (is_open && can_close) return true;
    at = text.find_first_not_of(mark, at);
    is_open |= at != kNone && (mark == '`' || !is_space(text[at]));
  }
  return false;
}

std::string escape_each(std::string_view text, char mark) {
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == mark && (i == 0 || text[i - 1] != '\\')) escaped += '\\';
    escaped += text[i];
  }
  return escaped;
}

// A link hides its address, an image fetches it, and emphasis swallows its marks.
std::string escape_spans(std::string_view text) {
  std::string escaped = replace_all(text, "](", "]\\(");
  for (const char mark : {'*', '`'}) {
    if (has_pair(escaped, mark)) escaped = escape_each(escaped, mark);
  }
  return escaped;
}

// A heading, a fence, a rule, or a link's definition, which would vanish.
bool starts_block(std::string_view line) {
  const std::size_t hashes = line.find_first_not_of('#');
  const std::size_t bracket = line.find(']');
  return (line.starts_with('#') && (hashes == kNone || is_space(line[hashes]))) ||
         line.starts_with("```") || line.starts_with("~~~") ||
         (line.starts_with('[') && bracket != kNone && line.substr(bracket).starts_with("]:")) ||
         (line.size() > 1 && line.find_first_not_of("-=* ") == kNone);
}

// Replaces each "<" that could open a tag; "p < 0.05" stays as it is.
std::string disarm_tags(std::string_view text, std::string_view replacement) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : ' ');
    const bool opens_tag =
        text[i] == '<' && (std::isalpha(next) != 0 || next == '/' || next == '!' || next == '?');
    safe += opens_tag ? replacement : text.substr(i, 1);
  }
  return safe;
}

}  // namespace

std::string escape_prose(std::string_view text) {
  const std::string spans = escape_html(escape_each(escape_spans(text), '_'));
  std::string escaped;
  for (std::string_view rest = spans; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
    escaped.append(line.substr(0, indent))
        .append(starts_block(trim(line)) ? "\\" : "")
        .append(line.substr(indent));
    rest.remove_prefix(line.size());
  }
  return escaped;
}

std::string escape_cell(std::string_view text) {
  const std::string line = replace_all(replace_all(text, "\n", " "), "\r", " ");
  return replace_all(disarm_tags(escape_spans(line), "&lt;"), "|", "&#124;");
}

// A space changes nothing in LaTeX, and stops a viewer without mathematics from seeing markup.
std::string escape_formula(std::string_view latex) {
  const std::string safe = disarm_tags(latex, "< ");
  return safe.find("![") == kNone ? safe : replace_all(safe, "](", "] (");
}

std::string escape_link(std::string_view link) {
  std::string escaped;
  for (const char c : link) {
    const bool is_plain = c > ' ' && std::string_view("()<>\\\"").find(c) == kNone;
    escaped += is_plain ? std::string(1, c) : encode_uri_path({&c, 1});
  }
  return escaped;
}

std::string fence_for(std::string_view code, std::size_t fewest) {
  std::size_t length = fewest;
  std::size_t run = 0;
  for (const char c : code) {
    run = c == '`' ? run + 1 : 0;
    length = std::max(length, run + 1);
  }
  std::string fence(length, '`');
  return fence;
}

}  // namespace hushpage::markdown
