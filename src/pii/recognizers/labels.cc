#include "pii/recognizers/labels.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "pii/recognizers/dates.h"
#include "pii/recognizers/names.h"
#include "pii/recognizers/phones.h"
#include "pii/rules.h"

namespace hushpage::pii {
namespace {

constexpr std::size_t kLongestLink = 10;

// What stands between a label and its value.
struct Link {
  std::size_t value = 0;
  bool has_colon = false;
  bool has_copula = false;
};

bool is_colon(const Token& token) { return token.is_one_of(":="); }

bool starts_field(const Tokens& tokens, std::size_t i) {
  const std::size_t end = i + tokens[i].label_length;
  return tokens[i].label != TypeId::none &&
         is_colon(tokens[tokens[end].is_one_of(".*\"") ? end + 1 : end]);
}

bool ends_line(const Token& token) { return token.is_boundary() || !token.is_close(); }

Link read_link(const Tokens& tokens, std::size_t label_end, Shape shape) {
  Link link{label_end};
  for (; link.value < label_end + kLongestLink; ++link.value) {
    const Token& token = tokens[link.value];
    const bool opens_value = shape == Shape::word ? link.has_colon && token.gap != Gap::none &&
                                                        tokens[link.value + 1].gap == Gap::none &&
                                                        !token.is_one_of("\"'`")
                                                  : shape == Shape::phone && token.mark == '(';
    const bool is_filler =
        token.is_one_of(":=#.-*_\"'`(>") || (token.kind == Kind::mark && token.mark == 0) ||
        (token.mark == '\t' && link.has_colon) ||
        (token.is(kLink | kCopula) && !link.has_colon && !tokens.continues_chunk(link.value + 1));
    if (!is_filler || opens_value || (token.gap == Gap::paragraph && !link.has_colon)) break;
    link.has_colon = link.has_colon || is_colon(token);
    link.has_copula = link.has_copula || token.is(kCopula);
  }
  return link;
}

// "The passport number of the applicant is", "Date of birth (dd/mm/yyyy):".
std::size_t distant_link(const Tokens& tokens, std::size_t label_end) {
  constexpr std::size_t kLongest = 12;
  for (std::size_t i = label_end; i < label_end + kLongest && !ends_line(tokens[i]); ++i) {
    const Token& token = tokens[i];
    if (is_colon(token) || token.is(kCopula)) return i;
    const bool is_other_label = token.label != TypeId::none && token.label != TypeId::person;
    if (token.is_number() || is_other_label || token.is_one_of(",;!?") || token.is(kAnd)) break;
    if (i == label_end && token.is_word() && !token.is(kFunction | kLink))
      break;  // "card limit is"
    if (token.mark == '.' && !tokens[i - 1].is(kTitle | kLink)) break;
  }
  return 0;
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

// Groups of digits and capitals: "K4471920", "QQ 12 34 56 C", "2270-66-1551".
std::size_t code_end(const Tokens& tokens, std::size_t first, bool has_colon) {
  constexpr std::size_t kMostTokens = 40;
  std::size_t end = 0;
  for (std::size_t i = first; tokens[i].is_alphanumeric() && i < first + kMostTokens;) {
    const std::size_t next = tokens.chunk_end(i);
    const bool has_digit = tokens.count_digits({i, next}) > 0;
    const bool is_joined = i > first && tokens[i].gap == Gap::none;
    const bool is_joining = tokens[next].is_one_of("-/._") && tokens[next].gap == Gap::none &&
                            tokens[next + 1].is_alphanumeric() && tokens[next + 1].gap == Gap::none;
    const bool is_prefix = tokens[i].letters == Letters::upper && tokens[i].size() <= 5 &&
                           tokens[i].label == TypeId::none;
    if (i > first && !is_joined && date_end(tokens, i) != 0) break;
    if (!has_digit && !is_prefix && !(is_joining && i == first) &&
        !(is_joined && tokens[i - 1].mark != '.'))
      break;
    const bool is_suffix =
        end != 0 && tokens[i].size() == 1 && !(tokens[i].is(kFunction) && tokens[next].is_lower());
    if (has_digit || is_joined || is_suffix) end = next;
    const bool wraps = tokens[next].gap == Gap::line && tokens[next].is_number() && i > first &&
                       !is_joined && tokens[next].size() == tokens[i].size();
    if (!is_joining && tokens[next].gap != Gap::space && !wraps) break;
    i = is_joining ? next + 1 : next;
  }
  const std::size_t digits = tokens.count_digits({first, end});
  if (digits == 0 || is_amount(tokens, {first, end})) return 0;
  const bool is_slight = digits < 3 || (end == first + 1 && (digits < 4 || tokens.is_year(first)));
  return is_slight && !has_colon ? 0 : end;
}

// A password or a user's name: everything up to a space or a closing quote.
std::size_t word_end(const Tokens& tokens, std::size_t first, const Link& link) {
  constexpr std::size_t kMostTokens = 4096;
  const char quote = tokens[first - 1].is_one_of("\"'`") ? tokens[first - 1].mark : '\0';
  std::size_t end = first;
  while (end < first + kMostTokens && tokens[end].kind <= Kind::mark &&
         (end == first || tokens[end].gap <= (quote != 0 ? Gap::space : Gap::none)) &&
         (quote == 0 || tokens[end].mark != quote)) {
    ++end;
  }
  while (quote == 0 && end > first && tokens[end - 1].is_one_of(".,;)\"'\\")) --end;
  if (tokens.trimmed({first, end}).empty() || tokens[first].starts_line()) return 0;
  // "The password is required" holds none.
  const bool is_plain_word =
      end == first + 1 && tokens[first].is_word() && tokens[first].letters != Letters::mixed;
  if (is_plain_word && tokens[first].is(kFunction | kNothing)) return 0;
  if (link.has_colon || quote != 0) return end;
  return tokens.count_digits({first, end}) > 0 &&
                 (link.has_copula || tokens.place({first, end}).size() >= 3)
             ? end
             : 0;
}

std::size_t line_end(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kMostTokens = 30;
  std::size_t end = first;
  for (; end == first || !ends_line(tokens[end]); ++end) {
    const Token& token = tokens[end];
    const bool ends_sentence =
        token.is_one_of(".!?;") && tokens[end + 1].gap != Gap::none &&
        !tokens[end - 1].is(kUnit | kStreetAfter | kStreetBefore | kStreetEnding) &&
        tokens[end - 1].size() > 3;
    if (token.kind > Kind::mark || ends_sentence || token.is_one_of("\"") ||
        starts_field(tokens, end))
      break;
    if (token.is_one_of("@:") || end == first + kMostTokens) return 0;
  }
  return tokens.trimmed({first, end}).end;
}

std::size_t labelled_name_end(const Tokens& tokens, std::size_t first, Reach reach,
                              const Link& link) {
  const bool is_explicit = reach != Reach::role && (link.has_colon || link.has_copula);
  if (!is_explicit && !tokens[first].is_capitalised() &&
      !(tokens[first].is_caseless() && link.has_colon))
    return 0;
  const std::size_t end = name_end(tokens, first, is_explicit || link.has_colon);
  // "Patient: Reports no pain" and "my name is spelt wrongly" are sentences.
  const bool runs_on = tokens[end].is_lower() && tokens[end].is_close();
  if (reach == Reach::role && end == first + 1 && (runs_on || tokens[end].is_one_of("!?'@")))
    return 0;
  return tokens[first].is_lower() && end > first + 3 ? 0 : end;
}

std::size_t value_end(const Tokens& tokens, const Token& label, const Link& link) {
  const std::size_t first = link.value;
  if (starts_field(tokens, first) || tokens[first].kind > Kind::mark) return 0;
  switch (Rules::built_in().shape_of(label.label)) {
    case Shape::name: return labelled_name_end(tokens, first, label.reach, link);
    case Shape::code: return code_end(tokens, first, link.has_colon);
    case Shape::phone:
      return date_end(tokens, first) != 0 && !link.has_colon ? 0 : phone_end(tokens, first);
    case Shape::word: return word_end(tokens, first, link);
    case Shape::date:
      if (const std::size_t end = date_end(tokens, first)) return end;
      return tokens[first].is_number() && tokens[first].size() >= 4 ? code_end(tokens, first, true)
                                                                    : 0;
    case Shape::address:
    case Shape::text: break;
  }
  if (link.has_colon) return tokens[first].is(kNothing) ? 0 : line_end(tokens, first);
  return tokens[first].is_number() && label.reach == Reach::anywhere
             ? code_end(tokens, first, false)
             : 0;
}

// Returns the end of what it has read.
std::size_t find_value(const Tokens& tokens, std::size_t start, std::vector<Claim>& claims) {
  const Token& label = tokens[start];
  const std::size_t label_end = start + label.label_length;
  const Shape shape = Rules::built_in().shape_of(label.label);
  Link link = read_link(tokens, label_end, shape);
  while (shape == Shape::name && tokens[link.value].is(kTitle) && !is_initial(tokens, link.value) &&
         link.value < label_end + kLongestLink) {
    link.value += tokens[link.value + 1].mark == '.' ? 2 : 1;
  }
  // The last heading of a table is not the label of the first cell below.
  const bool is_last_heading = tokens[link.value].starts_line() && !link.has_colon &&
                               (label.gap == Gap::wide || tokens[start - 1].kind == Kind::cell_end);
  const bool ends_sentence = tokens[label_end].mark == '.' && !link.has_colon &&
                             (shape == Shape::name || tokens[label_end - 1].size() > 5);
  // In a form, a label on a line of its own needs no colon. One word below it may be another label.
  if (shape == Shape::name && label.starts_line() && tokens[label_end].gap == Gap::line &&
      tokens[label_end].label == TypeId::none) {
    const std::size_t end = tokens[label_end].is_lower() ? 0 : name_end(tokens, label_end, true);
    link.has_colon = end > label_end + 1 && ends_line(tokens[end]);
  }
  if ((label.reach != Reach::anywhere && !link.has_colon) || is_last_heading || ends_sentence)
    return label_end;

  Stretch value{link.value, value_end(tokens, label, link)};
  const bool has_digits = shape == Shape::code || shape == Shape::date || shape == Shape::phone;
  if (value.empty() && has_digits && distant_link(tokens, label_end) != 0) {
    link = read_link(tokens, distant_link(tokens, label_end), shape);
    value = {link.value, value_end(tokens, label, link)};
  }
  if (value.empty()) return label_end;
  claims.push_back(tokens.claim(value, label.label, Basis::label));

  // A label on a line of its own heads a list.
  while (has_digits && tokens[value.first].starts_line() && tokens[value.end].gap == Gap::line) {
    const Stretch next{value.end, value_end(tokens, label, {value.end, true})};
    if (next.empty() || !(tokens[next.end].starts_line() || tokens[next.end].is_boundary())) break;
    claims.push_back(tokens.claim(value = next, label.label, Basis::label));
  }
  return shape == Shape::text ? label_end : value.end;
}

Heading parse_heading(std::string_view text) {
  std::string spaced;
  for (const char byte : text.substr(0, text.find_first_of("([", 1))) {
    if (is_ascii_upper(byte) && !spaced.empty() && is_ascii_lower(spaced.back())) spaced += ' ';
    spaced += byte;
  }
  Tokens tokens(spaced, true);
  Rules::built_in().lexicon().annotate(tokens);
  // The label comes last, apart from words such as "home" and "2", or before "of".
  const auto is_last = [&](std::size_t i) {
    if (tokens[i].is(kLink) && tokens[i].is(kFunction) && tokens[i + 1].is_word()) return true;
    while (i < tokens.size() && (!tokens[i].is_word() || tokens[i].is(kQualifier))) ++i;
    return i == tokens.size();
  };
  constexpr std::size_t kMostBefore = 3;
  for (std::size_t i = 0, words = 0; i < tokens.size() && words <= kMostBefore; ++i) {
    if (tokens[i].label != TypeId::none && is_last(i + tokens[i].label_length)) {
      return {tokens[i].label, tokens[i].reach};
    }
    words += tokens[i].is_word() ? 1 : 0;
  }
  return {};
}

bool may_be_name(const Tokens& tokens, Stretch cell, Reach reach) {
  constexpr std::size_t kMostTokens = 16;
  if (cell.end > cell.first + kMostTokens || tokens.count_digits(cell) > 0) return false;
  bool has_name = false;
  for (std::size_t i = cell.first; i < cell.end; ++i) {
    const Token& token = tokens[i];
    if ((token.is(kCompany) && i > cell.first) || token.is_one_of("@")) return false;
    if (reach == Reach::role && token.is_lower() && !token.is(kParticle | kAnd) &&
        token.gap != Gap::none)
      return false;
    has_name = has_name || (token.is_word() && (!token.is(kRole | kTitle) || token.is(kOrdinary)));
  }
  return has_name;
}

// In a cell that holds more than a name: "Nuria Velt (since 2019)".
void find_full_names(const Tokens& tokens, Stretch cell, std::vector<Claim>& claims) {
  for (std::size_t i = cell.first; i < cell.end; ++i) {
    const Stretch name{i, name_end(tokens, i, false)};
    if (name.end > i + 1) claims.push_back(tokens.claim(name, TypeId::person, Basis::label));
    i = std::max(i + 1, name.end) - 1;
  }
}

}  // namespace

void find_labelled(const Tokens& tokens, std::vector<Claim>& claims) {
  for (std::size_t i = 0; i < tokens.size();) {
    i = tokens[i].label == TypeId::none ? i + 1 : find_value(tokens, i, claims);
  }
}

Heading read_heading(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  constexpr std::size_t kMostRemembered = 4096;
  if (text.size() > kLongest) return {};
  // Records repeat their headings.
  thread_local std::unordered_map<std::string, Heading> remembered;
  if (remembered.size() == kMostRemembered) remembered.clear();
  const auto [entry, is_new] = remembered.try_emplace(std::string(text));
  if (is_new) entry->second = parse_heading(text);
  return entry->second;
}

void find_headed(const Tokens& tokens, Stretch cell, Heading heading, std::vector<Claim>& claims) {
  Stretch value = tokens.trimmed(cell);
  if (!heading || value.empty() || tokens.phrase_end(value.first, kNothing) == value.end) return;
  const Shape shape = Rules::built_in().shape_of(heading.type);
  // {"user": {"name": "Nuria Velt"}} holds no login.
  if (shape == Shape::word && heading.type != TypeId::secret && value.end > value.first + 1 &&
      tokens[value.first + 1].gap == Gap::space &&
      name_end(tokens, value.first, false) == value.end)
    heading.type = TypeId::person;
  if (shape == Shape::name && !may_be_name(tokens, value, heading.reach))
    return find_full_names(tokens, value, claims);
  if (shape == Shape::code || shape == Shape::date || shape == Shape::phone) {
    if (tokens.count_digits(value) == 0 || is_amount(tokens, value)) return;
    while (value.first > cell.first && tokens[value.first - 1].is_one_of("+(")) --value.first;
  }
  claims.push_back(
      tokens.claim(heading.type == TypeId::secret ? cell : value, heading.type, Basis::label));
}

}  // namespace hushpage::pii
