#include "pii/recognizers/shapes.h"

#include <algorithm>

#include "pii/recognizers/dates.h"
#include "pii/recognizers/names.h"
#include "pii/recognizers/phones.h"
#include "pii/recognizers/spoken.h"
#include "pii/rules.h"

namespace hushpage::pii {
namespace {

bool joins_groups(const Tokens& tokens, std::size_t mark) {
  return tokens[mark].is_one_of("-/._") && tokens[mark].gap == Gap::none &&
         tokens[mark + 1].is_alphanumeric() && tokens[mark + 1].gap <= Gap::line &&
         (tokens[mark + 1].gap == Gap::none ||
          (tokens[mark].mark == '-' && tokens[mark + 1].starts_line()));
}

// The "C" of "QQ 12 34 56 C", or the "TLV" of "KX19 TLV".
bool is_suffix(const Tokens& tokens, std::size_t first, std::size_t i) {
  const Token& token = tokens[i];
  if (token.size() == 1) return !(token.is(kFunction) && tokens[i + 1].is_lower());
  return token.size() <= 3 && tokens[first].is_word() && !token.is(kFunction) &&
         !(tokens[i + 1].letters == Letters::upper && tokens[i + 1].is_close());
}

// Groups of digits and capitals: "K4471920", "QQ 12 34 56 C", "2270-66-1551".
std::size_t groups_end(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kMostTokens = 40;
  std::size_t end = 0;
  bool is_joined = false;
  for (std::size_t i = first; tokens[i].is_alphanumeric() && i < first + kMostTokens;) {
    const std::size_t next = tokens.chunk_end(i);
    const bool has_digit = tokens.count_digits({i, next}) > 0;
    const bool is_capitals = tokens[i].letters == Letters::upper && tokens[i].size() <= 5 &&
                             (tokens[i].label == TypeId::none || i == first);
    const bool is_joining = joins_groups(tokens, next);
    if (i > first && !is_joined && date_end(tokens, i) != 0) break;
    if (!has_digit && !is_capitals && !(is_joining && i == first) &&
        !(is_joined && tokens[i - 1].mark != '.'))
      break;
    if (has_digit || is_joined || (end != 0 && is_suffix(tokens, first, i))) end = next;
    const bool wraps = tokens[next].gap == Gap::line && tokens[next].is_number() && i > first &&
                       !is_joined && tokens[next].size() == tokens[i].size();
    if (!is_joining && tokens[next].gap != Gap::space && !wraps) break;
    is_joined = is_joining;
    i = is_joining ? next + 1 : next;
  }
  return tokens.count_digits({first, end}) == 0 || is_amount(tokens, {first, end}) ? 0 : end;
}

std::size_t code_end(const Tokens& tokens, std::size_t first, bool has_colon) {
  const std::size_t end = groups_end(tokens, first);
  const std::size_t digits = tokens.count_digits({first, end});
  const bool has_letters = end > first + 2 && tokens[first].letters == Letters::upper;
  const bool is_slight =
      digits < (has_letters ? 2 : 3) || (end == first + 1 && (digits < 4 || tokens.is_year(first)));
  return is_slight && !has_colon ? 0 : end;
}

// Courts mix more than other codes do: "1:24-cv-04471-JSR", "12 Ca 345/24", "VIII ZR 185/14".
std::size_t case_number_end(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kMostTokens = 24;
  constexpr std::size_t kLongestPart = 4;
  std::size_t end = 0;
  for (std::size_t i = first; i < first + kMostTokens && (i == first || tokens[i].is_close());
       ++i) {
    const Token& token = tokens[i];
    const bool is_joined = i > first && token.gap == Gap::none;
    if (token.is_one_of("-/:.") && is_joined && tokens[i + 1].gap == Gap::none) continue;
    const bool is_part = token.is_word() && token.size() <= kLongestPart &&
                         (is_joined || (token.is_capitalised() && !token.is(kFunction | kMonth)));
    const bool is_next_number =
        !is_joined && i > first && (tokens[i - 1].is_number() || date_end(tokens, i) != 0);
    if ((!token.is_number() && !is_part) || (token.is_number() && is_next_number)) break;
    if (token.is_number() || (is_joined && end != 0)) end = i + 1;
  }
  return tokens.count_digits({first, end}) >= 3 ? end : 0;
}

// In source code, a label is followed by an expression that gives the value, not by the value:
// "get_token(user)", "request.user.username", "${PASSWORD}".
bool is_expression(const Tokens& tokens, Stretch word) {
  const Token& first = tokens[word.first];
  const Token& second = tokens[word.first + 1];
  if (first.is_one_of("$%{<"))
    return second.is_one_of("{(") || (second.is_word() && tokens.count_digits(word) == 0);
  // A parameter of SQL, such as ":email".
  if (first.is_one_of(":@") && word.end == word.first + 2 && second.label != TypeId::none)
    return true;

  std::size_t end = word.first;
  bool names_label = false;
  for (; end < word.end && (tokens[end].is_word() || tokens[end].is_one_of("._")); ++end)
    names_label = names_label || (end > word.first && tokens[end].label != TypeId::none &&
                                  Rules::built_in().shape_of(tokens[end].label) == Shape::word);
  if (end == word.first || tokens.lower(word.first) == "new" || tokens.lower(word.first) == "await")
    return end == word.end;
  if (tokens[end].is_one_of("([") && tokens[end].gap == Gap::none) {
    const std::string_view rest = tokens.text().cased().substr(tokens[end].begin, 200);
    const std::string_view line = rest.substr(0, rest.find('\n'));
    return line.size() == 1 || line.find(line[0] == '(' ? ')' : ']') != std::string_view::npos;
  }
  static constexpr std::string_view kObjects[] = {
      "self", "this", "request", "req", "os", "process", "config", "settings", "args", "params"};
  return (names_label && (end == word.end || tokens[end].is_one_of(",);"))) ||
         (second.mark == '.' && std::ranges::count(kObjects, tokens.lower(word.first)) > 0);
}

// A password or a user's name: everything up to a space or a closing quote.
std::size_t word_end(const Tokens& tokens, const Link& link) {
  constexpr std::size_t kMostTokens = 4096;
  const std::size_t first = link.value;
  const bool is_apostrophe = tokens[first - 1].gap == Gap::none && tokens[first - 2].is_word();
  const char quote =
      tokens[first - 1].is_one_of("\"'`") && !is_apostrophe ? tokens[first - 1].mark : '\0';
  std::size_t end = first;
  while (end < first + kMostTokens && tokens[end].kind <= Kind::mark &&
         (end == first || tokens[end].gap <= (quote != 0 ? Gap::space : Gap::none)) &&
         (quote == 0 || tokens[end].mark != quote))
    ++end;
  while (quote == 0 && end > first && tokens[end - 1].is_one_of(".,;)\"'\\")) --end;
  if (tokens.trimmed({first, end}).empty() || (tokens[first].starts_line() && !link.is_far) ||
      ((quote == 0 || tokens[first].kind == Kind::mark) && is_expression(tokens, {first, end})))
    return 0;
  // "The password is required" holds none.
  const bool is_plain_word =
      end == first + 1 && tokens[first].is_word() && tokens[first].letters != Letters::mixed;
  if (is_plain_word && tokens[first].is(kFunction | kNothing)) return 0;
  if (!link.is_far && (link.has_colon || quote != 0)) return end;
  if (tokens.count_digits({first, end}) == 0) return 0;
  if (link.is_far)
    return link.has_copula && tokens[first].is_alphanumeric() &&
                   tokens.place({first, end}).size() >= 3
               ? end
               : 0;
  return link.has_copula || tokens.place({first, end}).size() >= 3 ? end : 0;
}

// Free text, up to the end of its line or sentence, or the next label.
std::size_t line_end(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kMostTokens = 30;
  std::size_t end = first;
  for (; end == first || !tokens[end].ends_line(); ++end) {
    const Token& token = tokens[end];
    const bool ends_sentence =
        token.is_one_of(".!?;") && tokens[end + 1].gap != Gap::none &&
        !tokens[end - 1].is(kUnit | kStreetAfter | kStreetBefore | kStreetEnding) &&
        tokens[end - 1].size() > 3;
    if (token.kind > Kind::mark || ends_sentence || token.mark == '"' || starts_field(tokens, end))
      break;
    if (token.is_one_of("@:") || end == first + kMostTokens) return 0;
  }
  return tokens.trimmed({first, end}).end;
}

std::size_t labelled_name_end(const Tokens& tokens, Reach reach, const Link& link) {
  const std::size_t first = link.value;
  if (const std::size_t end = spelt_name_end(tokens, first)) return end;
  if (link.is_far) {
    const std::size_t end = link.has_copula ? name_end(tokens, first, false) : 0;
    return tokens[end].is_alphanumeric() && tokens[end].is_close() ? 0 : end;
  }
  const bool is_explicit = reach != Reach::role && (link.has_colon || link.has_copula);
  if (!is_explicit && !tokens[first].is_capitalised() &&
      !(tokens[first].is_caseless() && link.has_colon))
    return 0;
  const std::size_t end = name_end(tokens, first, is_explicit || link.has_colon);
  if (end == 0 || (tokens[first].is_lower() && is_expression(tokens, {first, end + 1}))) return 0;
  if (tokens[end].mark == '-' && tokens[end].gap == Gap::none && tokens[end + 1].is_number())
    return 0;  // "CL-447188"
  // "Patient: Reports no pain" and "my name is spelt wrongly" are sentences.
  const bool runs_on = tokens[end].is_lower() && tokens[end].is_close();
  if (reach == Reach::role && end == first + 1 && (runs_on || tokens[end].is_one_of("!?'@")))
    return 0;
  return tokens[first].is_lower() && end > first + 3 ? 0 : end;
}

std::size_t labelled_code_end(const Tokens& tokens, Reach reach, const Link& link) {
  constexpr std::size_t kFewestSpoken = 3;
  if (const std::size_t end = spoken_number_end(tokens, link.value, kFewestSpoken + link.is_far))
    return end;
  if (link.is_far || reach == Reach::vague) return plain_code_end(tokens, link.value);
  return code_end(tokens, link.value, link.has_colon);
}

std::size_t labelled_phone_end(const Tokens& tokens, const Link& link) {
  constexpr std::size_t kFewestSpoken = 5;
  const std::size_t first = link.value;
  if (const std::size_t end = spoken_number_end(tokens, first, kFewestSpoken)) return end;
  if (link.is_far) return plain_phone_end(tokens, first);
  return date_end(tokens, first) != 0 && !link.has_colon ? 0 : phone_end(tokens, first);
}

std::size_t labelled_date_end(const Tokens& tokens, const Link& link) {
  const std::size_t first = link.value;
  if (const std::size_t end = date_end(tokens, first)) return end;
  if (const std::size_t end = spoken_number_end(tokens, first, 3)) return end;
  const bool is_announced = !link.is_far || link.has_copula || link.has_colon;
  return is_announced && tokens[first].is_number() && tokens[first].size() >= 4
             ? groups_end(tokens, first)
             : 0;
}

}  // namespace

bool starts_field(const Tokens& tokens, std::size_t i) {
  const std::size_t end = i + tokens[i].label_length;
  return tokens[i].label != TypeId::none &&
         tokens[tokens[end].is_one_of(".*\"") ? end + 1 : end].is_one_of(":=");
}

bool is_amount(const Tokens& tokens, Stretch number) {
  const auto has_cents = [&](std::size_t mark) {
    return tokens[mark].is_one_of(".,") && tokens[mark + 1].is_number() &&
           tokens[mark + 1].gap == Gap::none;
  };
  return tokens[number.first].is_number() &&
         ((number.end == number.first + 3 && has_cents(number.first + 1) &&
           tokens[number.end - 1].size() == 2) ||
          (number.end == number.first + 1 && tokens[number.first].size() <= 3 &&
           has_cents(number.end)));
}

std::size_t plain_code_end(const Tokens& tokens, std::size_t first) {
  const Token& before = tokens[first - 1];
  const bool is_money =
      before.mark == '$' || (before.kind == Kind::mark && before.mark == 0 &&
                             tokens.lower(first - 1) != "°" && tokens[first].gap == Gap::none);
  if (is_money || before.is(kNumbered | kMonth) || date_end(tokens, first) != 0) return 0;
  const std::size_t end = groups_end(tokens, first);
  if (end == 0 || (tokens[first].is(kFunction) && tokens[first + 1].gap != Gap::none)) return 0;
  const std::size_t digits = tokens.count_digits({first, end});
  if (tokens[first].is_word() || tokens[end - 1].is_word())
    return digits >= 3 && tokens.place({first, end}).size() >= 5 && !tokens[end - 1].is_lower()
               ? end
               : 0;
  constexpr std::size_t kLongestCount = 6;
  const bool counts_something =
      tokens[end].is_close() && digits <= kLongestCount &&
      (tokens[end].mark == '%' || (tokens[end].is_lower() && !tokens[end].is(kFunction)));
  const bool are_years = tokens.is_year(first) && tokens.is_year(end - 1);
  return digits < 4 || counts_something || are_years ? 0 : end;
}

std::size_t value_end(const Tokens& tokens, Heading label, const Link& link) {
  const std::size_t first = link.value;
  if (starts_field(tokens, first) || tokens[first].kind > Kind::mark) return 0;
  switch (Rules::built_in().shape_of(label.type)) {
    case Shape::name: return labelled_name_end(tokens, label.reach, link);
    case Shape::code:
      return std::max(
          labelled_code_end(tokens, label.reach, link),
          label.type == TypeId::case_number && !link.is_far ? case_number_end(tokens, first) : 0);
    case Shape::phone: return labelled_phone_end(tokens, link);
    case Shape::date: return labelled_date_end(tokens, link);
    case Shape::word:
      if (const std::size_t end = label.type == TypeId::email ? spoken_email_end(tokens, first)
                                                              : spoken_number_end(tokens, first, 3))
        return end;
      return link.is_far && label.type == TypeId::email ? 0 : word_end(tokens, link);
    case Shape::address:
    case Shape::text: break;
  }
  if (label.type == TypeId::address && tokens[first].is(kSpokenNumber)) {
    if (const std::size_t end = spoken_number_end(tokens, first, 4)) return end;
  }
  if (link.is_far) return 0;
  if (link.has_colon) return tokens[first].is(kNothing) ? 0 : line_end(tokens, first);
  return tokens[first].is_number() && label.reach == Reach::anywhere
             ? code_end(tokens, first, false)
             : 0;
}

}  // namespace hushpage::pii
