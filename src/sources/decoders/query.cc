#include "sources/decoders/query.h"

#include <algorithm>
#include <utility>

#include "sources/decoders/nested_text.h"
#include "sources/tables/key_path.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// The next ampersand that a key follows. Any other is a part of the value, as in a password.
Range next_separator(std::string_view query, std::size_t at) {
  for (at = query.find_first_of("&#", at); at != kNone; at = query.find_first_of("&#", at + 1)) {
    const std::size_t key = at + (query.substr(at).starts_with("&amp;") ? 5 : 1);
    std::size_t end = key;
    while (end < query.size() && is_query_key_byte(query[end])) ++end;
    if (end > key && query.substr(end).starts_with('=')) return {at, key};
  }
  return {query.size(), query.size()};
}

// A plus sign is itself in what nobody has encoded: "a+b@example.com", "+14155550132".
const Escapes& escapes_of(std::string_view value) {
  const bool is_phone = value.starts_with('+') && value.find('+', 1) == kNone;
  return is_phone || value.find('@') != kNone ? kPercentEscapes : kFormEscapes;
}

// "user[phone][0]" is called "user phone".
std::string label_of(std::string_view key, std::string_view value) {
  KeyPath path;
  std::string_view last;
  for (std::size_t at = 0, count = 0; at < key.size() && count < 8; ++count) {
    const std::size_t end = std::min(key.find_first_of("[]", at), key.size());
    if (end > at) path.enter(std::exchange(last, Range{at, end}.in(key)));
    at = end + 1;
  }
  return path.label_for(last, value);
}

}  // namespace

bool is_query_key_byte(char byte) {
  return is_ascii_letter(byte) || is_ascii_digit(byte) || (byte & 0x80) != 0 ||
         std::string_view("_-.[]%+$").find(byte) != kNone;
}

std::size_t query_end(std::string_view text, std::size_t at) {
  const std::size_t start = at;
  const auto is_letter_at = [&](std::size_t i) {
    return i < text.size() && is_ascii_letter(text[i]);
  };
  for (int depth = 0; at < text.size(); ++at) {
    const char byte = text[at];
    depth += byte == '(' || byte == '[' ? 1 : byte == ')' || byte == ']' ? -1 : 0;
    if (static_cast<unsigned char>(byte) <= ' ' || depth < 0 ||
        std::string_view("\"<>|`").find(byte) != kNone || (byte == '\'' && !is_letter_at(at + 1)))
      break;
  }
  while (at > start && std::string_view(".,;:\\").find(text[at - 1]) != kNone) --at;
  return at;
}

bool is_query(std::string_view candidate, bool follows_question_mark) {
  const std::size_t equals = candidate.find('=');
  if (equals == kNone) return false;
  if (follows_question_mark || next_separator(candidate, equals).size() > 0) return true;
  const std::string_view value = candidate.substr(equals + 1);
  if (is_ascii_upper(candidate[0]) && !is_known_name(candidate.substr(0, equals))) return false;
  // What has these as they are is a list, a path or a formula.
  if (value.find_first_of("=,;/({") != kNone) return false;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if ((value[i] == '+' && i > 0 && i + 1 < value.size() && value[i + 1] != '+') ||
        (value[i] == '%' && kFormEscapes.read(value.substr(i))))
      return true;
  }
  return false;
}

void add_query(const MappedView& query, PieceBuilder& out) {
  MappedText storage;
  for (std::size_t at = 0; at < query.size();) {
    const std::size_t equals = query.text.find('=', at);
    const Range separator = next_separator(query.text, equals);
    const MappedView key = query.part({at, equals});
    const MappedView sign = query.part({equals, equals + 1});
    const MappedView value = query.part({equals + 1, separator.begin});

    const Range key_place = add_quoted(key, kFormEscapes, Quoting::percent, out);
    out.copy(sign);
    out.keep(sign.raw());
    const Range place = add_quoted(value, escapes_of(value.text), Quoting::percent, out);
    Passage& passage = out.passage();
    passage.fields.push_back({.place = key_place, .is_label = true});
    if (place.size() > 0) {
      passage.fields.push_back(
          {place, label_of(unescape(key, kFormEscapes, storage).text, place.in(passage.text))});
    }
    if (separator.size() > 0) {
      out.put({&kCellEnd, 1}, query.place(separator.begin));
      out.keep(query.part(separator).raw());
    }
    at = separator.end;
  }
}

}  // namespace hushpage::sources
