#include "sources/decoders/escapes.h"

#include <libxml/HTMLparser.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/digest.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr int kReplacement = 0xFFFD;

bool is_alphanumeric(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); }

Escape character(int value, std::size_t size) {
  Escape escape{"", size};
  const bool is_valid = value <= 0x10FFFF && (value < 0xD800 || value >= 0xE000);
  append_code_point(escape.meaning, is_valid ? value : kReplacement);
  return escape;
}

// A number of a fixed length after a prefix, as in "%40" or "\u00e9".
struct Numeral {
  std::string_view prefix;
  std::size_t digits;
  int base = 16;

  std::size_t size() const { return prefix.size() + digits; }
  // -1 unless `text` starts with one.
  int read(std::string_view text) const {
    if (text.size() < size() || !text.starts_with(prefix)) return -1;
    unsigned value = 0;
    const char* const end = text.data() + size();
    const bool is_whole = std::from_chars(end - digits, end, value, base).ptr == end;
    return is_whole && value <= 0x10FFFF ? static_cast<int>(value) : -1;
  }
};

constexpr Numeral kCodeUnit{"\\u", 4}, kLongCodePoint{"\\U", 8}, kHexByte{"\\x", 2},
    kOctalByte{"\\", 3, 8}, kPercentByte{"%", 2};

// One character, whose UTF-8 bytes are each escaped.
Escape read_utf8(std::string_view text, const Numeral& numeral) {
  std::string bytes;
  while (bytes.size() < 4) {
    const int byte = numeral.read(text.substr(bytes.size() * numeral.size()));
    if (byte < 0 || byte > 0xFF) break;
    bytes += static_cast<char>(byte);
  }
  if (bytes.empty()) return {};
  const auto [value, end] = code_point_at(bytes, 0);
  return value == kReplacement ? Escape() : Escape{bytes.substr(0, end), end * numeral.size()};
}

Escape read_utf8_or_latin1(std::string_view text, const Numeral& numeral) {
  if (Escape escape = read_utf8(text, numeral)) return escape;
  const int byte = numeral.read(text);
  return byte < 0 ? Escape() : character(byte, numeral.size());
}

Escape read_json_escape(std::string_view text) {
  constexpr std::string_view kNames = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (const std::size_t named = text.size() > 1 ? kNames.find(text[1]) : std::string_view::npos;
      named != std::string_view::npos)
    return {{kMeanings[named]}, 2};
  const int high = kCodeUnit.read(text);
  if (high < 0) return {};
  const int low = kCodeUnit.read(text.substr(kCodeUnit.size()));
  if ((high & 0xFC00) != 0xD800 || low < 0 || (low & 0xFC00) != 0xDC00)
    return character(high, kCodeUnit.size());
  return character(0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF), 2 * kCodeUnit.size());
}

Escape read_string_escape(std::string_view text) {
  if (Escape escape = read_json_escape(text)) return escape;
  if (text.starts_with("\\'")) return {"'", 2};
  if (const int value = kLongCodePoint.read(text); value >= 0)
    return character(value, kLongCodePoint.size());
  if (Escape escape = read_utf8_or_latin1(text, kHexByte)) return escape;
  // Three digits that spell ASCII are more often a folder or a number.
  Escape octal = read_utf8(text, kOctalByte);
  return octal.meaning.size() > 1 || text.starts_with("\\033") ? octal : Escape();
}

Escape read_loose_escape(std::string_view text) {
  constexpr std::string_view kMarkdownMarks = "!#$%&()*+,-.:;<=>?@[]^_`{|}~";
  if (text.size() < 2) return {};
  if (kMarkdownMarks.find(text[1]) != std::string_view::npos) return {{text[1]}, 2};
  if (text[1] == 'b' || text[1] == 'f') return {};
  if (text[1] == 'n' || text[1] == 'r' || text[1] == 't') {
    // What follows may be the rest of a word, unless it is an e-mail address.
    const std::string_view word = text.substr(2, 64);
    const std::size_t end = word.find_first_of("@ \\\n");
    if (!word.empty() && is_ascii_lower(word[0]) &&
        (end == std::string_view::npos || word[end] != '@'))
      return {};
  }
  return read_string_escape(text);
}

Escape read_percent_escape(std::string_view text) { return read_utf8(text, kPercentByte); }

Escape read_form_escape(std::string_view text) {
  return text[0] == '+' ? Escape{" ", 1} : read_utf8_or_latin1(text, kPercentByte);
}

// libxml2 knows HTML 4's names. Of those that HTML 5 adds, these can stand within a value.
std::string meaning_of_name(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kSigns[] = {
      {"commat", "@"}, {"period", "."}, {"comma", ","},  {"colon", ":"},    {"plus", "+"},
      {"lpar", "("},   {"rpar", ")"},   {"sol", "/"},    {"lowbar", "_"},   {"hyphen", "-"},
      {"dash", "-"},   {"num", "#"},    {"equals", "="}, {"NewLine", "\n"}, {"Tab", "\t"},
      {"lsqb", "["},   {"rsqb", "]"},   {"lstrok", "ł"}, {"Lstrok", "Ł"},   {"imath", "ı"},
      {"numsp", " "},  {"hairsp", " "}};
  constexpr std::pair<std::string_view, std::string_view> kAccents[] = {
      {"acute", "\u0301"}, {"caron", "\u030C"}, {"cedil", "\u0327"}, {"ogon", "\u0328"},
      {"dot", "\u0307"},   {"breve", "\u0306"}, {"macr", "\u0304"},  {"dblac", "\u030B"},
      {"ring", "\u030A"},  {"circ", "\u0302"}};
  const std::string terminated(name);
  if (const htmlEntityDesc* known =
          htmlEntityLookup(reinterpret_cast<const xmlChar*>(terminated.c_str())))
    return character(static_cast<int>(known->value), 1).meaning;
  for (const auto& [sign, meaning] : kSigns) {
    if (name == sign) return std::string(meaning);
  }
  for (const auto& [accent, mark] : kAccents) {
    if (name.substr(1) == accent) return plain_letters(name[0] + std::string(mark));
  }
  return "";
}

Escape read_reference(std::string_view text) {
  constexpr std::size_t kLongest = 16;
  text = text.substr(0, kLongest);
  if (text.starts_with("&#")) {
    const bool is_hex = text.size() > 2 && (text[2] == 'x' || text[2] == 'X');
    unsigned value = 0;
    const auto [end, error] = std::from_chars(text.data() + (is_hex ? 3 : 2),
                                              text.data() + text.size(), value, is_hex ? 16 : 10);
    if (error != std::errc() || value > 0x10FFFF) return {};
    const auto size = static_cast<std::size_t>(end - text.data());
    return character(static_cast<int>(value), size + (text.substr(size).starts_with(';') ? 1 : 0));
  }
  std::size_t end = 1;
  while (end < text.size() && is_alphanumeric(text[end])) ++end;
  if (end > 2 && text.substr(end).starts_with(';')) {
    if (std::string meaning = meaning_of_name(text.substr(1, end - 1)); !meaning.empty())
      return {std::move(meaning), end + 1};
  }
  return text.starts_with("&nbsp") ? Escape{"\u00A0", 5} : Escape();
}

Escape read_doubled_quote(std::string_view text) {
  return text.starts_with("\"\"") ? Escape{"\"", 2} : Escape();
}

std::string escape_string(std::string_view text, char quote) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == quote || byte == '\\') {
      escaped += {'\\', byte};
    } else if (byte == '\n') {
      escaped += "\\n";
    } else if (static_cast<unsigned char>(byte) < ' ') {
      escaped += "\\u00" + to_hex({&byte, 1});
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

std::string escape_markup(std::string_view text, std::string_view others) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '&' || byte == '<' || byte == '>') {
      escaped += byte == '&' ? "&amp;" : byte == '<' ? "&lt;" : "&gt;";
    } else if (others.find(byte) != std::string_view::npos) {
      escaped += "&#" + std::to_string(static_cast<int>(byte)) + ";";
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

std::size_t find_any(std::string_view text, std::string_view bytes, std::size_t at) {
  return bytes.size() == 1 ? text.find(bytes[0], at) : text.find_first_of(bytes, at);
}

}  // namespace

const Escapes kJsonEscapes{"\\", read_json_escape};
const Escapes kStringEscapes{"\\", read_string_escape};
const Escapes kLooseEscapes{"\\", read_loose_escape};
const Escapes kPercentEscapes{"%", read_percent_escape};
const Escapes kFormEscapes{"%+", read_form_escape};
const Escapes kReferences{"&", read_reference};
const Escapes kDoubledQuotes{"\"", read_doubled_quote};
const Escapes kNoEscapes{"", nullptr};

MappedView unescape(const MappedView& text, const Escapes& escapes, MappedText& storage) {
  if (escapes.first_bytes.empty()) return text;
  std::size_t copied = 0;
  const auto copy_to = [&](std::size_t end) {
    storage.text += Range{copied, end}.in(text.text);
    for (; copied < end; ++copied)
      storage.places.push_back(static_cast<std::uint32_t>(text.place(copied)));
  };
  storage.text.clear();
  storage.places.clear();
  for (std::size_t at = find_any(text.text, escapes.first_bytes, 0); at != std::string_view::npos;
       at = find_any(text.text, escapes.first_bytes, std::max(at + 1, copied))) {
    const Escape escape = escapes.read(text.text.substr(at));
    if (!escape) continue;
    copy_to(at);
    storage.text += escape.meaning;
    storage.places.resize(storage.text.size(), static_cast<std::uint32_t>(text.place(at)));
    copied += escape.size;
  }
  if (copied == 0) return text;
  copy_to(text.size());
  storage.places.push_back(static_cast<std::uint32_t>(text.place(text.size())));
  return storage.view();
}

std::size_t string_end(std::string_view text, std::size_t at, char quote) {
  for (; at < text.size() && text[at] != quote && text[at] != '\n'; ++at) {
    if (text[at] == '\\' && at + 1 < text.size() && text[at + 1] != '\n') ++at;
  }
  return at;
}

bool is_windows_path(std::string_view text) {
  const std::size_t first = text.find('\\');
  if (first == std::string_view::npos) return false;
  const std::string_view before = text.substr(0, first);
  const bool follows_drive = first >= 2 && before.back() == ':' &&
                             is_ascii_letter(text[first - 2]) &&
                             (first == 2 || !is_alphanumeric(text[first - 3]));
  const bool names_server = first == 0 && text.size() > 2 && text[1] == '\\' &&
                            is_alphanumeric(text[2]) && kCodeUnit.read(text.substr(1)) < 0;
  return follows_drive || names_server || before == "." || before == ".." || before == "~" ||
         (before.size() > 2 && before.front() == '%' && before.back() == '%');
}

const Escapes& escapes_of_string(std::string_view text) {
  const std::size_t first = text.find('\\');
  if (first == std::string_view::npos) return kNoEscapes;
  if (text.substr(first).starts_with("\\\\") &&
      text.find("\\\\", first + 2) != std::string_view::npos)
    return kStringEscapes;
  if (is_windows_path(text) && !text.substr(first).starts_with("\\\\")) return kNoEscapes;
  const bool names_domain = first > 1 &&
                            std::ranges::all_of(text.substr(0, first), is_ascii_upper) &&
                            text.find_first_of(" \\", first + 1) == std::string_view::npos;
  if (names_domain) return kLooseEscapes;
  for (std::size_t at = first; at != std::string_view::npos;) {
    const Escape escape = read_string_escape(text.substr(at));
    if (!escape) return kLooseEscapes;
    at = text.find('\\', at + escape.size);
  }
  return kStringEscapes;
}

std::string escape(std::string_view text, Quoting quoting) {
  switch (quoting) {
    case Quoting::csv_quoted: return replace_all(text, "\"", "\"\"");
    case Quoting::json_string:
    case Quoting::json_number: return escape_string(text, '"');
    case Quoting::single_quoted: return escape_string(text, '\'');
    case Quoting::percent: return replace_all(encode_uri_path(text), "/", "%2F");
    case Quoting::xml_text: return escape_markup(text, "");
    case Quoting::xml_attribute: return escape_markup(text, "\"'\n\t");
    case Quoting::bare_attribute: return escape_markup(text, "\"'\n\t =`");
    case Quoting::xml_comment: return replace_all(text, "--", "- ");
    case Quoting::cdata: return replace_all(text, "]]>", "]]]]><![CDATA[>");
    case Quoting::none:
    case Quoting::cell:
    case Quoting::markdown:
    case Quoting::csv_bare: break;
  }
  return std::string(text);
}

}  // namespace hushpage::sources
