#include "sources/json/embedded_json.h"

#include <algorithm>
#include <charconv>

#include "base/limits.h"
#include "sources/decoders/nested_text.h"
#include "sources/json/json_fields.h"
#include "sources/tables/line_tables.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kSpaces = " \t\r\n";

bool is_quote(char byte) { return byte == '"' || byte == '\''; }

bool is_identifier_byte(char byte) {
  return is_ascii_letter(byte) || is_ascii_digit(byte) || byte == '_' || byte == '$' || byte == '.';
}

class EmbeddedJson {
 public:
  EmbeddedJson(const MappedView& view, std::string_view key, PieceBuilder& out)
      : view_(view), text_(view.text), out_(out), fields_(out, key) {}

  std::size_t add() {
    while (step() && !fields_.levels().empty()) {
    }
    while (!fields_.levels().empty()) fields_.close();
    fields_.end_piece();
    end_syntax(at_, kInnerBoundary);
    return at_;
  }

 private:
  std::size_t skip_spaces(std::size_t at) const {
    return std::min(text_.find_first_not_of(kSpaces, at), text_.size());
  }
  char byte_at(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }

  // All since the last key or value is syntax.
  void end_syntax(std::size_t end, std::string_view boundary) {
    out_.put(boundary, view_.place(syntax_start_));
    out_.keep(view_.part({syntax_start_, end}).raw());
  }

  // False where the text stops being JSON.
  bool step() {
    const std::size_t at = skip_spaces(at_);
    const char byte = byte_at(at);
    if (byte == '}' || byte == ']' || byte == ')') {
      fields_.close();
      expects_value_ = false;
    } else if (byte == ',') {
      expects_value_ = true;
    } else if (!expects_value_ || at == text_.size()) {
      return false;
    } else if (byte == '{' || byte == '[' || byte == '(') {
      if (fields_.levels().size() == limits::kNesting) return false;
      fields_.open(byte == '{');
    } else {
      return read_scalar(at);
    }
    has_key_ = false;
    at_ = at + 1;
    return true;
  }

  // After the ":", "=>" or "=" that follows `at`; 0 if none does.
  std::size_t after_key_sign(std::size_t at) const {
    at = skip_spaces(at);
    if (text_.substr(at).starts_with("=>")) return at + 2;
    return byte_at(at) == ':' || byte_at(at) == '=' ? at + 1 : 0;
  }

  bool read_scalar(std::size_t at) {
    if ((text_[at] == 'b' || text_[at] == 'u') && is_quote(byte_at(at + 1))) ++at;
    if (is_quote(text_[at])) return read_string(at);
    std::size_t end = at;
    while (is_identifier_byte(byte_at(end))) ++end;
    if (end > at && byte_at(end) == '(') {  // "Decimal('12')", "User(name='Nuria')"
      if (fields_.levels().size() == limits::kNesting) return false;
      add_scalar({at, end}, kNoEscapes, Quoting::none);
      std::size_t first = end + 1;
      while (is_identifier_byte(byte_at(first))) ++first;
      fields_.open(byte_at(first) == '=');
      has_key_ = false;
      at_ = end + 1;
      return true;
    }
    if (end > at && expects_key() && after_key_sign(end) != 0) {
      add_key({at, end}, kNoEscapes, Quoting::none, after_key_sign(end));
      return true;
    }
    end = std::min(text_.find_first_of(",}])\r\n\"{[", at), text_.size());
    const std::string_view word = trim(Range{at, end}.in(text_));
    if (word.empty() || expects_key() || byte_at(end) == '"') return false;
    at_ = at + word.size();
    expects_value_ = false;
    if (word == "null" || word == "None") {
      fields_.skip_value();
    } else {
      const Quoting quoting = is_number(word) ? Quoting::json_number : Quoting::none;
      fields_.add_value(add_scalar({at, at_}, kNoEscapes, quoting));
    }
    return true;
  }

  bool read_string(std::size_t at) {
    const char quote = text_[at];
    const Range inside{at + 1, string_end(text_, at + 1, quote)};
    const bool is_closed = byte_at(inside.end) == quote;
    const std::size_t end = inside.end + (is_closed ? 1 : 0);
    if (is_identifier_byte(byte_at(end)) && byte_at(end) != '.') return false;
    const Escapes& escapes = escapes_of_string(inside.in(text_));
    const Escapes& own = &escapes == &kStringEscapes ? escapes : kNoEscapes;
    const Quoting quoting = quote == '"' ? Quoting::json_string : Quoting::single_quoted;
    if (is_closed && expects_key() && after_key_sign(end) != 0) {
      add_key(inside, own, quoting, after_key_sign(end));
      return true;
    }
    const Range place = add_scalar(inside, own, quoting);
    fields_.add_value(place);
    expects_value_ = false;
    at_ = end;
    return is_closed;
  }

  bool expects_key() const { return fields_.levels().back().is_object && !has_key_; }

  Range add_scalar(Range part, const Escapes& escapes, Quoting quoting) {
    // A string of several lines may hold a table, which must start on a line of its own.
    const bool has_lines = part.in(text_).find("\\n") != kNone;
    end_syntax(part.begin, has_lines || had_lines_ ? kBoundary : kInnerBoundary);
    had_lines_ = has_lines;
    syntax_start_ = part.end;
    return add_quoted(view_.part(part), escapes, quoting, out_);
  }

  void add_key(Range part, const Escapes& escapes, Quoting quoting, std::size_t end) {
    const std::size_t scope = out_.piece().scopes.size();
    const Range place = add_scalar(part, escapes, quoting);
    fields_.add_key(place.in(out_.passage().text), scope);
    has_key_ = true;
    at_ = end;
  }

  const MappedView& view_;
  std::string_view text_;
  PieceBuilder& out_;
  JsonFields fields_;
  std::size_t at_ = 0, syntax_start_ = 0;
  bool expects_value_ = true, has_key_ = false, had_lines_ = false;
};

}  // namespace

bool starts_json(std::string_view text) {
  constexpr std::size_t kReach = 128;
  text = text.substr(0, kReach);
  std::size_t at = text.find_first_not_of("{[( \t\r\n");
  if (at == kNone) return false;
  if (is_quote(text[at])) return true;
  if (text.substr(at).starts_with("u'")) return true;
  // JavaScript's {name: "Nuria"}
  const std::size_t key = at;
  while (at < text.size() && is_identifier_byte(text[at])) ++at;
  const std::string_view rest = text.substr(at);
  return at > key && trim(text.substr(0, key)).ends_with('{') &&
         (rest.starts_with(": \"") || rest.starts_with(": '") || rest.starts_with(":\"") ||
          rest.starts_with(":'"));
}

std::size_t add_embedded_json(const MappedView& text, std::string_view key, PieceBuilder& out) {
  return EmbeddedJson(text, key, out).add();
}

bool is_number(std::string_view word) {
  double value = 0;
  const auto is_part = [](char byte) {
    return is_ascii_digit(byte) || byte == '+' || byte == '-' || byte == '.' ||
           (byte | 0x20) == 'e';
  };
  return !word.empty() && std::ranges::all_of(word, is_part) &&
         std::from_chars(word.data(), word.data() + word.size(), value).ptr ==
             word.data() + word.size();
}

}  // namespace hushpage::sources
