#include "sources/decoders/query.h"

#include <algorithm>
#include <utility>

#include "sources/decoders/nested_text.h"
#include "sources/tables/key_path.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr std::string_view kQuerySigns = "&#", kListSigns = ";,";

// The next of `signs` that a key follows. Any other is a part of the value, as in a password.
Range next_separator(std::string_view query, std::size_t at, std::string_view signs) {
  for (at = query.find_first_of(signs, at); at != std::string_view::npos;
       at = query.find_first_of(signs, at + 1)) {
    const std::size_t key = at + (query.substr(at).starts_with("&amp;") ? 5 : 1);
    std::size_t end = key;
    while (end < query.size() && is_query_key_byte(query[end])) ++end;
    if (end > key && query.substr(end).starts_with('=')) return {at, key};
  }
  return {query.size(), query.size()};
}

// A plus sign is itself in what nobody has encoded: "a+b@example.com", "+14155550132".
const Escapes& escapes_of(std::string_view value) {
  const bool is_phone = value.starts_with('+') && value.find('+', 1) == std::string_view::npos;
  return is_phone || value.find('@') != std::string_view::npos ? kPercentEscapes : kFormEscapes;
}

// A last value that nobody has encoded may have spaces: "name=Nuria Velt", "phone=+44 20 7946".
bool goes_on(std::string_view value, std::string_view after) {
  constexpr std::size_t kLongestGroup = 5;
  if (after.size() < 3 || after[0] != ' ' || value.find('%') != std::string_view::npos)
    return false;
  return (is_ascii_upper(after[1]) && is_ascii_lower(after[2])) ||
         (is_ascii_digit(after[1]) && value.size() <= kLongestGroup &&
          std::ranges::any_of(value, is_ascii_digit));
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
         std::string_view("_-.[]%+$").find(byte) != std::string_view::npos;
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
        std::string_view("\"<>|`").find(byte) != std::string_view::npos ||
        (byte == '\'' && !is_letter_at(at + 1)))
      break;
  }
  while (at > start && std::string_view(".,;:\\").find(text[at - 1]) != std::string_view::npos)
    --at;
  return at;
}

Pairs kind_of_pairs(std::string_view candidate, bool is_in_url) {
  const std::size_t equals = candidate.find('=');
  if (equals == std::string_view::npos) return Pairs::none;
  if (is_in_url || next_separator(candidate, equals, kQuerySigns).size() > 0) return Pairs::query;
  if (next_separator(candidate, equals, kListSigns).size() > 0) return Pairs::list;
  // One pair alone is a query only if it is encoded like one, and is no path or formula.
  const std::string_view value = candidate.substr(equals + 1);
  if ((is_ascii_upper(candidate[0]) && !is_known_name(candidate.substr(0, equals))) ||
      value.find_first_of("=,;/({") != std::string_view::npos)
    return Pairs::none;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if ((value[i] == '+' && i > 0 && i + 1 < value.size() && value[i + 1] != '+') ||
        (value[i] == '%' && kFormEscapes.read(value.substr(i))))
      return Pairs::query;
  }
  return Pairs::none;
}

void add_pairs(const MappedView& text, Range pairs, Pairs kind, PieceBuilder& out) {
  const bool is_query = kind == Pairs::query;
  const Quoting quoting = is_query ? Quoting::percent : Quoting::none;
  const MappedView own = text.part(pairs);
  MappedText storage;
  MappedView value;
  for (std::size_t at = 0; at < own.size();) {
    const std::size_t equals = own.text.find('=', at);
    const Range separator = next_separator(own.text, equals, is_query ? kQuerySigns : kListSigns);
    const MappedView key = own.part({at, equals});
    const MappedView sign = own.part({equals, equals + 1});
    value = own.part({equals + 1, separator.begin});

    const Range key_place = add_quoted(key, is_query ? kFormEscapes : kNoEscapes, quoting, out);
    out.copy(sign);
    out.keep(sign.raw());
    const Range place =
        add_quoted(value, is_query ? escapes_of(value.text) : kNoEscapes, quoting, out);
    Passage& passage = out.passage();
    passage.fields.push_back({.place = key_place, .is_label = true});
    if (place.size() > 0) {
      passage.fields.push_back(
          {place, label_of(unescape(key, kFormEscapes, storage).text, place.in(passage.text))});
    }
    if (separator.size() > 0) {
      out.put({&kCellEnd, 1}, own.place(separator.begin));
      out.keep(own.part(separator).raw());
    }
    at = separator.end;
  }
  if (is_query && !goes_on(value.text, text.text.substr(pairs.end)))
    out.put({&kCellEnd, 1}, text.place(pairs.end));
}

}  // namespace hushpage::sources
