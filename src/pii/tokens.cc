#include "pii/tokens.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "pii/placeholder.h"
#include "pii/spelling.h"

namespace hushpage::pii {
namespace {

bool is_letter(int value) {
  if (value < 0x80) return is_ascii_letter(static_cast<char>(value));
  return (U_GET_GC_MASK(value) & (U_GC_L_MASK | U_GC_MC_MASK)) != 0;
}

bool is_upper(int value) {
  return value < 0x80 ? is_ascii_upper(static_cast<char>(value)) : u_isupper(value) != 0;
}

bool is_lower(int value) {
  return value < 0x80 ? is_ascii_lower(static_cast<char>(value)) : u_islower(value) != 0;
}

std::size_t read_word(std::string_view text, std::size_t at, Token& token) {
  const CodePoint first = code_point_at(text, at);
  bool has_lower = is_lower(first.value);
  bool has_later_upper = false;
  for (at = first.end; at < text.size() && first.value < kFirstIdeograph;) {
    if (is_ascii_lower(text[at])) {  // Most letters are.
      has_lower = true;
      ++at;
      continue;
    }
    const auto [value, end] = code_point_at(text, at);
    if (value >= kFirstIdeograph || !is_letter(value)) break;
    has_lower = has_lower || is_lower(value);
    has_later_upper = has_later_upper || is_upper(value);
    at = end;
  }
  token.is_camel_case = has_lower && has_later_upper;
  token.is_ideograph = first.value >= kFirstIdeograph;
  if (is_upper(first.value)) {
    token.letters = has_lower ? Letters::capital : Letters::upper;
  } else if (has_lower) {
    token.letters = has_later_upper ? Letters::mixed : Letters::lower;
  }
  return at;
}

// In prose, a tab ends a cell.
std::size_t read_gap(std::string_view text, std::size_t at, bool is_table, Gap& gap) {
  std::size_t spaces = 0;
  std::size_t lines = 0;
  bool turns_page = false;
  for (; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '\n') {
      ++lines;
    } else if (byte == '\f') {
      turns_page = true;
    } else if (byte == ' ' || (byte == '\t' && is_table)) {
      ++spaces;
    } else {
      break;
    }
  }
  if (lines > 0 || turns_page) {
    gap = lines > 1 && !turns_page ? Gap::paragraph : Gap::line;
  } else {
    gap = spaces == 0 ? Gap::none : spaces == 1 || is_table ? Gap::space : Gap::wide;
  }
  return at;
}

}  // namespace

const Token Tokens::kOutside;

Tokens::Tokens(std::string_view original, bool is_table,
               const std::function<bool(std::string_view)>& is_type)
    : text_(original) {
  const std::string_view text = text_.cased();
  tokens_.reserve(text.size() / 3);
  Gap gap = Gap::none;
  for (std::size_t at = read_gap(text, 0, is_table, gap); at < text.size();
       at = read_gap(text, at, is_table, gap)) {
    const bool starts_anew = tokens_.empty() || tokens_.back().kind == Kind::row_end;
    Token token{static_cast<std::uint32_t>(at), 0, Kind::mark, starts_anew ? Gap::paragraph : gap};
    const auto [value, end] = code_point_at(text, at);
    const PlaceholderText placeholder =
        value == '[' && is_type ? placeholder_at(text, at) : PlaceholderText();
    if (is_letter(value)) {
      token.kind = Kind::word;
      at = read_word(text, at, token);
      Spelling spelling;
      spelling.add(text_.lower().substr(token.begin, at - token.begin));
      token.spelling = spelling.hash;
    } else if (is_ascii_digit(text[at])) {
      token.kind = Kind::number;
      while (at < text.size() && is_ascii_digit(text[at])) ++at;
    } else if (placeholder.end != 0 && is_type(placeholder.type.in(text_.lower()))) {
      token.kind = Kind::placeholder;
      at = placeholder.end;
    } else {
      if (value == kRowEnd) token.kind = Kind::row_end;
      if (value == kCellEnd || (!is_table && (value == '|' || value == '\t')))
        token.kind = Kind::cell_end;
      if (value < 0x80) token.mark = text[at];
      at = end;
    }
    token.end = static_cast<std::uint32_t>(at);
    tokens_.push_back(token);
  }
  size_ = tokens_.size();
}

void Tokens::mark_fields(std::span<const Passage::Field> fields) {
  fields_.reserve(fields.size());
  // Each field starts near the last, so walking is quicker than searching.
  Stretch field;
  for (const Passage::Field& given : fields) {
    const auto is_before = [&](std::size_t i) {
      return text_.origin_of(tokens_[i].end - 1) < given.place.begin;
    };
    while (field.first > 0 && !is_before(field.first - 1)) --field.first;
    while (field.first < size() && is_before(field.first)) ++field.first;
    for (field.end = field.first; field.end < size() && given.place.size() > 0 &&
                                  text_.origin_of(tokens_[field.end].begin) < given.place.end;)
      ++field.end;
    fields_.push_back(field);
    for (const std::size_t i : {field.first, field.end}) {
      if (i < size()) tokens_[i].is_after_field_edge = true;
    }
  }
}

Stretch Tokens::covering(Range folded) const {
  const auto first = std::ranges::upper_bound(tokens_, folded.begin, {}, &Token::end);
  const auto end = std::find_if(first, tokens_.end(),
                                [&](const Token& token) { return token.begin >= folded.end; });
  return {static_cast<std::size_t>(first - tokens_.begin()),
          static_cast<std::size_t>(end - tokens_.begin())};
}

bool Tokens::follows(std::size_t end, WordClasses any_class) const {
  constexpr std::size_t kLongestPhrase = 6;
  for (std::size_t length = 1; length <= std::min(end, kLongestPhrase); ++length) {
    if (phrase_end(end - length, any_class) == end) return true;
  }
  return false;
}

std::size_t Tokens::chunk_end(std::size_t i) const {
  for (++i; continues_chunk(i);) ++i;
  return i;
}

bool Tokens::starts_sentence(std::size_t i) const {
  const Token& before = (*this)[i - 1];
  return (*this)[i].starts_line() || before.is_boundary() || before.is_one_of(".!?:\"*#>-(");
}

bool Tokens::continues_split_word(std::size_t i) const {
  const Token& hyphen = (*this)[i - 1];
  const Token& start = (*this)[i - 2];
  return (*this)[i].is_word() && (*this)[i].gap == Gap::line && hyphen.mark == '-' &&
         hyphen.gap == Gap::none && start.is_word() &&
         ((*this)[i].is_lower() ||
          ((*this)[i].letters == Letters::upper && start.letters == Letters::upper));
}

bool Tokens::is_year(std::size_t i) const {
  return (*this)[i].is_number() && (*this)[i].size() == 4 && lower(i) >= "1800" &&
         lower(i) < "2100";
}

std::size_t Tokens::count_digits(Stretch tokens) const {
  std::size_t digits = 0;
  for (std::size_t i = tokens.first; i < tokens.end; ++i) {
    if ((*this)[i].is_number()) digits += (*this)[i].size();
  }
  return digits;
}

Stretch Tokens::trimmed(Stretch tokens) const {
  while (!tokens.empty() && !(*this)[tokens.first].is_alphanumeric()) ++tokens.first;
  while (!tokens.empty() && !(*this)[tokens.end - 1].is_alphanumeric()) --tokens.end;
  return tokens;
}

}  // namespace hushpage::pii
