#include "sources/decoders/nested_text.h"

#include <algorithm>
#include <array>
#include <optional>

#include "sources/decoders/query.h"
#include "sources/json/embedded_json.h"
#include "sources/markup/markup_decoder.h"
#include "sources/tables/key_path.h"
#include "sources/tables/line_tables.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

// Deeper text is searched as it stands.
constexpr std::size_t kDeepest = 12;

// The bytes at which something nested may be noticed.
constexpr std::array<std::uint8_t, 256> kIsSign = [] {
  std::array<std::uint8_t, 256> is_sign{};
  for (const unsigned char byte : std::string_view("\\%&=\"'{[<>*\xF4")) is_sign[byte] = 1;
  return is_sign;
}();

// The text's size if there is none. Most text has few, so eight bytes are tested at a time.
std::size_t next_sign(std::string_view text, std::size_t at) {
  constexpr std::size_t kStep = 8;
  const auto is_sign = [&](std::size_t i) { return kIsSign[static_cast<unsigned char>(text[i])]; };
  for (; at + kStep <= text.size(); at += kStep) {
    unsigned signs = 0;
    for (std::size_t i = 0; i < kStep; ++i) signs |= is_sign(at + i);
    if (signs != 0) break;
  }
  while (at < text.size() && is_sign(at) == 0) ++at;
  return at;
}

bool is_word_byte(char byte) {
  return is_ascii_letter(byte) || is_ascii_digit(byte) || (byte & 0x80) != 0;
}

bool ends_word(char byte) {
  return static_cast<unsigned char>(byte) <= ' ' || byte == '<' || byte == '>' || byte == '|';
}

// Goes through a text once. Each `read_` function is called at its sign; if it finds something, it
// adds that and the plain text before it.
class NestedText {
 public:
  NestedText(const MappedView& view, PieceBuilder& out)
      : view_(view), text_(view.text), out_(out) {}

  void add_all(std::size_t first_sign) {
    for (std::size_t at = first_sign; at < text_.size();
         at = next_sign(text_, std::max(at + 1, added_)))
      read_sign(at);
    add_plain_to(text_.size());
  }

 private:
  void read_sign(std::size_t at) {
    switch (text_[at]) {
      case '\\': return read_backslash(at);
      case '%': return read_percent(at);
      case '&': return read_reference(at);
      case '=': return read_query(at);
      case '"':
      case '\'': return read_string(at);
      case '{':
      case '[': return read_json(at);
      case '<': return read_markup(at);
      case '>': return read_quote_marks(at);
      case '*': return read_bold_marks(at);
      default: return read_stray_byte(at);
    }
  }

  char at_or_space(std::size_t at) const { return at < text_.size() ? text_[at] : ' '; }

  void add_plain_to(std::size_t end) {
    if (end > added_) out_.copy(view_.part({added_, end}));
    added_ = end;
  }

  Range add_decoded(Range part, const Escapes& escapes, Quoting quoting) {
    add_plain_to(part.begin);
    added_ = part.end;
    return add_quoted(view_.part(part), escapes, quoting, out_);
  }

  // Leaves syntax out of the passage, but for what it `means`.
  void add_syntax(Range part, std::string_view means) {
    add_plain_to(part.begin);
    out_.put(means, view_.place(part.begin));
    out_.keep(view_.part(part).raw());
    added_ = part.end;
  }

  template <typename Test>
  Range word_around(std::size_t at, const Test& ends) const {
    Range word{at, at};
    while (word.begin > added_ && !ends(text_[word.begin - 1])) --word.begin;
    while (word.end < text_.size() && !ends(text_[word.end])) ++word.end;
    return word;
  }

  std::size_t line_end(std::size_t at) {
    if (at >= line_end_) line_end_ = std::min(text_.find('\n', at), text_.size());
    return line_end_;
  }

  void read_backslash(std::size_t at) {
    const Escape escape = kLooseEscapes.read(text_.substr(at));
    if (!escape) return;
    if (at >= word_.end) {
      word_ = word_around(at, [](char byte) { return static_cast<unsigned char>(byte) <= ' '; });
      is_literal_ = is_windows_path(word_.in(text_)) || is_password(word_.begin);
    }
    if (is_literal_) return;
    // Only the escape itself, if it may be Markdown's: its word can hold a tag or a table's bar.
    if (escape.size == 2 && !is_ascii_letter(text_[at + 1]) && escape.meaning != "\\") {
      add_plain_to(at);
      out_.put(escape.meaning, view_.place(at));
      added_ = at + escape.size;
    } else {
      add_decoded({std::max(word_.begin, added_), word_.end}, kLooseEscapes, Quoting::none);
    }
  }

  void read_percent(std::size_t at) {
    if (at < login_end_ || !kPercentEscapes.read(text_.substr(at))) return;
    const Range word = word_around(at, [](char byte) {
      return ends_word(byte) ||
             std::string_view("\"()[]{},;?&=").find(byte) != std::string_view::npos;
    });
    // Decoded, the password of "//user:p%40ss@host" would seem to end early.
    const std::size_t login_end = word.in(text_).find('@', at - word.begin);
    if (login_end != std::string_view::npos && login_end_ <= word.begin &&
        Range{word.begin, at}.in(text_).find("//") != std::string_view::npos) {
      login_end_ = word.begin + login_end;
      return;
    }
    if (at_or_space(word.end) == '=') return read_encoded_key(word.end);
    const Range rest{std::max(word.begin, login_end_), word.end};
    if (const std::size_t segment = Range{rest.begin, at}.in(text_).rfind('/');
        segment != std::string_view::npos)
      return add_path({rest.begin + segment + 1, rest.end},
                      word.in(text_).find("://") != std::string_view::npos);
    // Only in a path is a plus sign sure to be itself.
    const bool is_form =
        rest.in(text_).find_first_of("/@:") == std::string_view::npos && text_[rest.begin] != '+';
    add_decoded(rest, is_form ? kFormEscapes : kPercentEscapes, Quoting::percent);
  }

  // Within a whole URL, a space becomes one that parts words but does not end the URL.
  void add_path(Range path, bool is_in_url) {
    const Range place = add_decoded(path, kPercentEscapes, Quoting::percent);
    const auto text = out_.passage().text.begin();
    if (is_in_url) {
      std::replace(text + static_cast<std::ptrdiff_t>(place.begin),
                   text + static_cast<std::ptrdiff_t>(place.end), ' ', '\v');
    }
  }

  // "user%5Bphone%5D=" is decoded with its query, if there is one.
  void read_encoded_key(std::size_t equals) {
    const std::size_t added = added_;
    read_query(equals);
    if (added_ == added)
      add_decoded({word_around(equals, ends_word).begin, equals}, kPercentEscapes,
                  Quoting::percent);
  }

  void read_reference(std::size_t at) {
    const Escape escape = kReferences.read(text_.substr(at));
    if (!escape) return;
    if (escape.meaning == "<" || escape.meaning == "\"") {  // Escaped markup or JSON.
      const Range line{word_around(at, ends_word).begin, line_end(at)};
      add_decoded(line, kReferences,
                  escape.meaning == "<" ? Quoting::xml_text : Quoting::xml_attribute);
    } else {
      add_decoded(word_around(at, ends_word), kReferences, Quoting::xml_text);
    }
  }

  void read_query(std::size_t equals) {
    if (equals < no_query_before_) return;
    std::size_t key = equals;
    while (key > added_ && is_query_key_byte(text_[key - 1])) --key;
    while (key < equals && text_[key] == '[') ++key;
    if (key == equals || (key > 0 && text_[key - 1] == '@')) return;
    const Range query{key, query_end(text_, key)};
    const char before = key > 0 ? text_[key - 1] : ' ';
    // In "url=/a?b=c&d=e", the query starts at the question mark.
    const std::size_t inner =
        before == '?' ? std::string_view::npos : query.in(text_).find_first_of("?&");
    if (inner != std::string_view::npos && text_[key + inner] == '?') {
      no_query_before_ = key + inner;
      return;
    }
    const Pairs kind = kind_of_pairs(query.in(text_), before == '?' || before == '&');
    no_query_before_ = query.end;
    if (kind == Pairs::none || is_password(key)) return;
    add_plain_to(key);
    if (before == '?') out_.put({&kCellEnd, 1}, view_.place(key));
    add_pairs(view_, query, kind, out_);
    added_ = query.end;
  }

  // Whether the word at `at` follows "password: ". Its signs are then its own.
  bool is_password(std::size_t at) const {
    constexpr std::size_t kReach = 24;
    const std::string_view before = Range{at - std::min(at, kReach), at}.in(text_);
    if (!before.ends_with(": ")) return false;
    const std::size_t word = before.find_last_of(" \n", before.size() - 2) + 1;
    return pii::read_heading(before.substr(word)).type == pii::TypeId::secret;
  }

  // The "dob" of `dob=` or of `"dob": `.
  std::string_view key_before(std::size_t at) const {
    const std::size_t reach = std::min(at, kLongestLabel);
    std::string_view before = text_.substr(at - reach, reach);
    const auto drop = [&](std::string_view bytes) {
      before = before.substr(0, before.find_last_not_of(bytes) + 1);
    };
    drop(" ");
    const bool is_assigned = before.ends_with('=');
    if (!is_assigned && !before.ends_with(':')) return {};
    drop(" :=");
    if (before.ends_with('"') || before.ends_with('\'')) {
      const char quote = before.back();
      before.remove_suffix(1);
      return before.substr(before.rfind(quote) + 1);
    }
    std::size_t start = before.size();
    while (start > 0 && is_query_key_byte(before[start - 1])) --start;
    return is_assigned || text_[at] == '{' || text_[at] == '[' ? before.substr(start) : "";
  }

  void read_string(std::size_t at) {
    const char quote = text_[at];
    std::size_t& next_opening = quote == '"' ? next_double_quote_ : next_single_quote_;
    const bool has_prefix = at > 0 && (text_[at - 1] == 'b' || text_[at - 1] == 'u') &&
                            (at == 1 || !is_word_byte(text_[at - 2]));
    if (at < next_opening || (at > 0 && is_word_byte(text_[at - 1]) && !has_prefix)) return;
    const Range inside{at + 1, string_end(text_, at + 1, quote)};
    next_opening = inside.end + 1;
    if (at_or_space(inside.end) != quote || is_word_byte(at_or_space(inside.end + 1))) return;
    const Escapes& escapes = escapes_of_string(inside.in(text_));
    const std::string_view key = key_before(has_prefix ? at - 1 : at);
    const bool is_labelled = !key.empty() && pii::read_heading(key);
    if (!is_labelled && &escapes != &kStringEscapes) return;
    // JSON that was put between quotes as it is ends no string at its first key.
    if (!trim(inside.in(text_)).empty() &&
        inside.in(text_).find_first_not_of("{[ ") == std::string_view::npos)
      return;
    // A table within the string must not take in the rest of the line around it.
    const bool may_hold_table =
        &escapes == &kStringEscapes && (inside.in(text_).find("\\t") != std::string_view::npos ||
                                        inside.in(text_).find('|') != std::string_view::npos);
    add_plain_to(inside.begin);
    if (may_hold_table) out_.put(kBoundary, view_.place(inside.begin));
    const Range place = add_decoded(inside, &escapes == &kStringEscapes ? escapes : kNoEscapes,
                                    quote == '"' ? Quoting::json_string : Quoting::single_quoted);
    if (may_hold_table) out_.put(kBoundary, view_.place(inside.end));
    if (is_labelled) out_.passage().fields.push_back({place, std::string(key)});
    out_.keep(view_.part({at, at + 1}).raw());
    out_.keep(view_.part({inside.end, inside.end + 1}).raw());
  }

  void read_json(std::size_t at) {
    const std::string_view rest = text_.substr(at);
    if (starts_json(rest)) {
      add_plain_to(at);
      added_ += add_embedded_json(view_.from(at), key_before(at), out_);
    } else if (rest.starts_with("{\\\"") || rest.starts_with("[{\\\"")) {
      // A string's inside, without the string's quotes.
      add_decoded({at, string_end(text_, at, '"')}, kStringEscapes, Quoting::json_string);
    }
  }

  void read_markup(std::size_t at) {
    if (!markup_) markup_.emplace(text_);
    if (!markup_->starts_at(at)) return;
    add_plain_to(at);
    added_ = markup_->add(view_, at, out_);
  }

  // A value may wrap from one quoted line to the next.
  void read_quote_marks(std::size_t at) {
    if (at == 0 || at - 1 < added_ || text_[at - 1] != '\n') return;
    const std::size_t end = std::min(text_.find_first_not_of("> ", at), text_.size());
    const bool has_return = at - 1 > added_ && text_[at - 2] == '\r';
    add_syntax({at - (has_return ? 2 : 1), end}, "\n");
  }

  // "**Nuria** Velt" is one name.
  void read_bold_marks(std::size_t at) {
    if (at != bold_end_) {
      if (at_or_space(at + 1) != '*' || at_or_space(at + 2) == ' ' || at_or_space(at + 2) == '*' ||
          (at > 0 && (text_[at - 1] == '*' || is_word_byte(text_[at - 1]))))
        return;
      const std::size_t end = text_.find_first_of("*\n", at + 2);
      if (end == std::string_view::npos || text_.substr(end, 2) != "**" ||
          is_word_byte(at_or_space(end + 2)) || at_or_space(end + 2) == '*')
        return;
      bold_end_ = end;
    }
    add_syntax({at, at + 2}, "");
  }

  // It most likely came from Latin-1, and may be a letter of a name.
  void read_stray_byte(std::size_t at) {
    const auto [value, end] = code_point_at(text_, at);
    if (value < kStrayBytes + 0xA0 || value > kStrayBytes + 0xFF) return;
    std::string letter;
    append_code_point(letter, value - kStrayBytes);
    add_plain_to(at);
    out_.put(letter, view_.place(at));
    added_ = end;
  }

  const MappedView& view_;
  std::string_view text_;
  PieceBuilder& out_;
  std::size_t added_ = 0;
  // What has been looked through already, so that the time stays linear.
  std::size_t line_end_ = 0, login_end_ = 0, no_query_before_ = 0;
  std::size_t next_double_quote_ = 0, next_single_quote_ = 0, bold_end_ = std::string_view::npos;
  Range word_;  // Around the last backslash.
  bool is_literal_ = false;
  std::optional<EmbeddedMarkup> markup_;
};

}  // namespace

void add_text(const MappedView& text, PieceBuilder& out) {
  const std::size_t sign = next_sign(text.text, 0);
  if (sign == text.size() || out.depth() > kDeepest) return out.copy(text);
  NestedText(text, out).add_all(sign);
}

std::string decode_nested(std::string_view text) {
  PieceBuilder out;
  add_text({text}, out);
  std::string words = std::move(out.passage().text);
  std::ranges::replace_if(
      words, [](char byte) { return byte == kCellEnd || byte == kRowEnd; }, ' ');
  return words;
}

Range add_quoted(const MappedView& text, const Escapes& escapes, Quoting quoting,
                 PieceBuilder& out) {
  MappedText storage;
  const std::size_t begin = out.size();
  out.open(quoting, text.raw());
  add_text(unescape(text, escapes, storage), out);
  out.close();
  return {begin, out.size()};
}

Range add_value(const MappedView& text, Quoting quoting, std::string_view ending,
                std::string_view raw, PieceBuilder& out) {
  const std::size_t begin = out.size();
  out.open(quoting, text.raw());
  add_text(text, out);
  out.close();
  const Range place{begin, out.size()};
  const bool is_cell =
      quoting == Quoting::cell || quoting == Quoting::csv_bare || quoting == Quoting::csv_quoted;
  if (may_hold_table(place.in(out.passage().text), is_cell)) LineTables().add(place, raw, out);
  out.add_postponed(text.raw().end);
  out.piece().values.push_back({{place.begin, out.size()}});
  out.put(ending, text.raw().end);
  return place;
}

void name_value(const MappedView& text, std::string field, PieceBuilder& out) {
  Value& value = out.piece().values.back();
  value.field = std::move(field);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_continuation_byte(text.text[at]))
      value.character_places.push_back(static_cast<std::uint32_t>(text.place(at)));
  }
}

}  // namespace hushpage::sources
