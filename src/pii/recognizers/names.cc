#include "pii/recognizers/names.h"

#include <algorithm>

#include "text/unicode.h"

namespace hushpage::pii {
namespace {

constexpr std::uint32_t kNoName =
    kFunction | kTitle | kRole | kGreeting | kClosing | kCompany | kNumbered | kNothing;
constexpr std::size_t kMostWords = 5;
// A chain such as "A-B-C" is walked from each of its parts, so an endless one would be quadratic.
constexpr std::size_t kMostJoins = 16;

bool starts_field(const Tokens& tokens, std::size_t i) {
  const std::size_t end = i + tokens[i].label_length;
  return tokens[i].label != TypeId::none &&
         (tokens[i].reach == Reach::anywhere || tokens[end].mark == ':');
}

// A capital makes a name of "will" and "may", but not of "the".
bool may_be_name(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  if (!token.is_word() || tokens.continues_chunk(i) || starts_field(tokens, i)) return false;
  return !token.is(kNoName) || (token.is(kOrdinary) && token.is_capitalised());
}

bool is_name_word(const Tokens& tokens, std::size_t i) {
  return tokens[i].is_capitalised() && may_be_name(tokens, i) && !is_initial(tokens, i);
}

// A hyphen or an apostrophe within a name, as in "Smith-Jones" and "O'Brien", but not "Oren's".
bool joins(const Tokens& tokens, std::size_t mark) {
  const Token& after = tokens[mark + 1];
  if (!tokens[mark].is_one_of("-'") || tokens[mark].gap != Gap::none ||
      !tokens[mark - 1].is_word() || !after.is_word()) {
    return false;
  }
  if (tokens[mark].mark == '\'')
    return after.gap == Gap::none &&
           (after.size() > 2 || (after.is_capitalised() && after.size() > 1));
  constexpr std::size_t kLongestSyllable = 4;  // "Ji-hoon", but not "Adeyemi-owned".
  return tokens.continues_split_word(mark + 1) ||
         ((after.gap == Gap::none || after.gap == Gap::line) &&
          (!after.is_lower() || tokens[mark - 1].is_lower() || after.size() <= kLongestSyllable));
}

std::size_t word_end(const Tokens& tokens, std::size_t i) {
  if (is_initial(tokens, i) && tokens[i + 1].mark == '.')
    return tokens[i + 2].mark == '-' ? i + 3 : i + 2;
  for (std::size_t count = 0; count < kMostJoins && joins(tokens, i + 1); ++count) i += 2;
  return i + 1;
}

std::size_t word_start(const Tokens& tokens, std::size_t i) {
  for (std::size_t count = 0; count < kMostJoins && joins(tokens, i - 1); ++count) i -= 2;
  return i;
}

// The end of the next capitalised word, past any initials and particles; 0 if there is none.
std::size_t next_word_end(const Tokens& tokens, std::size_t i) {
  for (const std::size_t last = i + 8; i < last && tokens[i].is_close(); i = word_end(tokens, i)) {
    if (tokens.continues_chunk(i + 1)) break;  // A code, such as an IBAN's "GB10".
    if (is_name_word(tokens, i) ||
        (tokens[i].is_word() && joins(tokens, i + 1) && is_name_word(tokens, i + 2))) {
      return word_end(tokens, i);
    }
    const bool is_pronoun = tokens[i].is(kFunction) && tokens[i + 1].mark != '.';
    if (!tokens[i].is(kParticle) && (!is_initial(tokens, i) || is_pronoun)) break;
  }
  return 0;
}

std::size_t capitalised_name_end(const Tokens& tokens, std::size_t first) {
  std::size_t end = 0;
  if (is_name_word(tokens, first) || (tokens[first].is_capitalised() && joins(tokens, first + 1))) {
    end = word_end(tokens, first);
  } else if (is_initial(tokens, first) || tokens[first].is(kParticle)) {
    end = next_word_end(tokens, word_end(tokens, first));
  }
  for (std::size_t words = 1; end != 0 && words < kMostWords && next_word_end(tokens, end) != 0;
       ++words) {
    end = next_word_end(tokens, end);
  }
  return end;
}

// Without capitals, only the next function word or mark tells where a name ends.
std::size_t uncased_name_end(const Tokens& tokens, std::size_t first, std::size_t most_words) {
  std::size_t end = first;
  for (std::size_t words = 0;
       words < most_words && (end == first || tokens[end].is_close()) && may_be_name(tokens, end);
       ++words) {
    end = word_end(tokens, end);
  }
  if (tokens[end].is_caseless() && tokens[end].is(kParticle) && tokens[end].is_close()) ++end;
  return end == first ? 0 : end;
}

bool is_company(const Tokens& tokens, std::size_t end) {
  const Token& next = tokens[tokens[end].mark == ',' ? end + 1 : end];
  return next.is(kCompany) && next.is_close() && !next.is_lower();
}

bool ends_phrase(const Token& token) { return !token.is_alphanumeric() || !token.is_close(); }

std::size_t after_titles(const Tokens& tokens, std::size_t i) {
  for (std::size_t count = 0;
       count < kMostWords && tokens[i].is(kTitle) && !tokens[i].is(kOrdinary); ++count) {
    i += tokens[i + 1].mark == '.' ? 2 : 1;
  }
  return i;
}

// "Dr" can be a drive, "MS" a disease and "miss" a verb, so a title must be written as one.
Stretch name_after_title(const Tokens& tokens, std::size_t title) {
  const Token& token = tokens[title];
  const bool has_period = tokens[title + 1].mark == '.';
  if (token.letters == Letters::upper && !has_period) {
    // "MR J WHITE", as banks write it.
    const Stretch name{title + 1, capitalised_name_end(tokens, title + 1)};
    return name.end > title + 2 && tokens[title + 1].letters == Letters::upper &&
                   tokens[title + 1].is_close() && !token.is(kStreetMaybe) && token.size() <= 4
               ? name
               : Stretch();
  }
  if (!token.is_caseless() && !has_period && token.letters != Letters::capital) return {};
  if (token.size() == 1 && (!has_period || token.is_lower() || is_name_word(tokens, title - 1)))
    return {};
  if (token.is(kStreetMaybe) && is_name_word(tokens, title - 1) &&
      !tokens.starts_sentence(title - 1))
    return {};
  const std::size_t first = after_titles(tokens, title + (has_period ? 2 : 1));
  if (tokens[first].gap > Gap::line || (has_period && token.size() > 4)) return {};
  if (tokens[first].is_caseless() ||
      (token.is_lower() && tokens[first].is_lower() && !tokens[title - 1].is_number())) {
    return {first, uncased_name_end(tokens, first, 2)};
  }
  return {first, capitalised_name_end(tokens, first)};
}

// "Dear Nuria," and "Regards,\nNuria Velt".
Stretch name_after_courtesy(const Tokens& tokens, std::size_t courtesy_end, bool is_closing) {
  const std::size_t first = courtesy_end + (tokens[courtesy_end].mark == ',' ? 1 : 0);
  if (is_closing ? first == courtesy_end && !tokens[first].starts_line()
                 : !tokens[first].is_close())
    return {};
  const std::size_t end = tokens[first].is_caseless() ? uncased_name_end(tokens, first, 3)
                                                      : capitalised_name_end(tokens, first);
  return ends_phrase(tokens[end]) && tokens[end].mark != ':' ? Stretch{first, end} : Stretch();
}

// "J P WHITE". With one initial it could be a plan or a vitamin, and without spaces a country.
Stretch name_after_initials(const Tokens& tokens, std::size_t first) {
  const std::size_t second = word_end(tokens, first);
  const std::size_t surname = word_end(tokens, second);
  if (!is_initial(tokens, first) || !is_initial(tokens, second) || tokens[first].gap == Gap::none ||
      tokens[second].gap != Gap::space || tokens[surname].gap != Gap::space ||
      tokens[surname].size() < 3 || !is_name_word(tokens, surname) || tokens[first - 1].is_number())
    return {};
  return {first, word_end(tokens, surname)};
}

Stretch name_by_own_form(const Tokens& tokens, std::size_t first) {
  if (is_initial(tokens, first)) return name_after_initials(tokens, first);
  if (!is_name_word(tokens, first) ||
      (is_name_word(tokens, first - 1) && !tokens.starts_sentence(first - 1)))
    return {};
  const std::size_t end = capitalised_name_end(tokens, first);
  // "ADEYEMI, Bethany", as a line or a cell of its own.
  const auto is_edge = [&](std::size_t i) {
    return !tokens[i].is_close() || tokens[i].is_boundary() || tokens[i - 1].is_boundary();
  };
  if (tokens[first].letters == Letters::upper && tokens[first].size() > 3 && is_edge(first) &&
      tokens[end].mark == ',' && tokens[end + 1].letters == Letters::capital &&
      tokens.phrase_end(end + 1, kCountry | kMonth) == 0) {
    const std::size_t given_end = capitalised_name_end(tokens, end + 1);
    if (given_end != 0 && is_edge(given_end)) return {first, given_end};
  }
  const bool has_middle_initial = is_initial(tokens, first + 1) &&
                                  end > word_end(tokens, first + 1) &&
                                  tokens[first].letters == Letters::capital &&
                                  (tokens[first + 2].mark == '.' || ends_phrase(tokens[end]));
  const std::size_t bracket = tokens[end].mark == '"' ? end + 1 : end;
  if (tokens[bracket].mark == '<') {
    const std::string_view rest = tokens.text().cased().substr(tokens[bracket].begin, 80);
    if (rest.substr(0, rest.find_first_of("> \n")).find('@') != std::string_view::npos)
      return {first, end};
  }
  return has_middle_initial ? Stretch{first, end} : Stretch();
}

// "/s/", on a court's papers.
bool is_signature_mark(const Tokens& tokens, std::size_t i) {
  return tokens[i - 1].mark == '/' && tokens[i - 1].gap != Gap::none && tokens[i + 1].mark == '/' &&
         tokens.lower(i) == "s";
}

bool is_eponym(const Tokens& tokens, std::size_t end) {
  if (tokens[end].mark == '\'')
    end += tokens[end + 1].is_word() && tokens.lower(end + 1) == "s" ? 2 : 1;
  return tokens[end].is(kEponym) &&
         (tokens[end].is_close() || (tokens[end].gap == Gap::line && tokens[end].is_lower()));
}

// A sentence's first word has its capital anyway. It is taken unless a detector has judged it.
std::size_t grow_left(const Tokens& tokens, std::size_t first, bool is_one_word, Basis basis) {
  for (std::size_t steps = 0; steps < kMostWords && tokens[first].is_close(); ++steps) {
    const std::size_t before = word_start(tokens, first - 1);
    if (tokens[before].mark == '.' && is_initial(tokens, before - 1) &&
        !tokens[before - 1].is(kTitle) && !tokens[before - 2].is_number()) {
      first = before - 1;
    } else if (tokens[before].is(kParticle) && is_name_word(tokens, before - 1) &&
               tokens[before].is_close() && !tokens[before].is(kFunction)) {
      first = word_start(tokens, before - 1);
    } else if (is_one_word && is_name_word(tokens, before) &&
               (basis != Basis::detector || !tokens.starts_sentence(before)) &&
               !tokens[before].is(kMonth | kPhoneCue | kFunction) &&
               tokens[before].label == TypeId::none) {
      first = before;
      is_one_word = false;
    } else {
      break;
    }
  }
  return first;
}

}  // namespace

bool is_initial(const Tokens& tokens, std::size_t i) {
  return tokens[i].is_capitalised() && tokens[i].size() <= 2 &&
         count_code_points(tokens.lower(i)) == 1 && !tokens.continues_chunk(i) &&
         !tokens.continues_chunk(i + 1);
}

std::size_t name_end(const Tokens& tokens, std::size_t first, bool is_labelled) {
  std::size_t end = capitalised_name_end(tokens, first);
  if (end == 0 && (is_labelled || tokens[first].is_caseless())) {
    end = uncased_name_end(tokens, first, is_labelled ? 4 : 2);
  }
  if (end == 0 || is_company(tokens, end)) return 0;
  if (is_labelled && end == word_end(tokens, first) && tokens[end].mark == ',' &&
      tokens[end + 1].is_close()) {
    end = std::max(end, capitalised_name_end(tokens, end + 1));
  }
  const bool ends_in_initial = is_initial(tokens, end) && tokens[end].is_close() &&
                               ends_phrase(tokens[end + 1]) && tokens[end + 1].mark != '\'';
  return ends_in_initial ? end + 1 : end;
}

void find_names(const Tokens& tokens, std::vector<Claim>& claims) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_word()) continue;
    Stretch name;
    Basis basis = Basis::guess;
    if (tokens[i].is(kTitle)) {
      name = name_after_title(tokens, i);
      basis = Basis::label;
    } else if (const std::size_t end = tokens.phrase_end(i, kGreeting | kClosing)) {
      name = name_after_courtesy(tokens, end, tokens.phrase_end(i, kClosing) == end);
    } else if (is_signature_mark(tokens, i)) {
      name = {i + 2, capitalised_name_end(tokens, i + 2)};
    } else if (tokens[i].is(kRelative) && tokens[i - 1].is(kFunction) && tokens[i].is_close() &&
               tokens[i + 1].is_close()) {
      name = {i + 1, capitalised_name_end(tokens, i + 1)};
    } else {
      name = name_by_own_form(tokens, i);
    }
    if (name.empty() || is_company(tokens, name.end)) continue;
    claims.push_back(tokens.claim(name, TypeId::person, basis));
    i = name.end - 1;
  }
}

Stretch whole_name(const Tokens& tokens, Stretch part, Basis basis) {
  part = tokens.trimmed(part);
  if (part.end >= part.first + 3 && tokens[part.end - 2].mark == '\'' &&
      tokens.lower(part.end - 1) == "s") {
    part.end -= 2;
  }
  const auto is_no_part = [&](std::size_t i) {
    if (tokens[i].is(kMonth) && tokens[i - 1].is_number() && tokens[i].is_close()) return true;
    return (tokens[i].is(kNoName) || tokens[i].reach == Reach::role) &&
           !tokens[i].is(kOrdinary | kParticle) && !is_initial(tokens, i);
  };
  // A person may well be called "Judge", so only what leads up to a name is dropped.
  while (part.first + 1 < part.end && is_no_part(part.first))
    part = tokens.trimmed({part.first + 1, part.end});
  if (part.empty() || (part.end == part.first + 1 && tokens[part.first].is(kTitle) &&
                       tokens[part.first].size() <= 4))
    return {};
  part = {word_start(tokens, part.first),
          tokens[part.end - 1].is_word() && !is_initial(tokens, part.end - 1)
              ? word_end(tokens, part.end - 1)
              : part.end};
  if (is_eponym(tokens, part.end)) return {};

  // German capitalises every noun, and headings every word, so a name of two words is left as it
  // is.
  const bool is_one_word = words_of_name(tokens, part).size() == 1;
  const bool lacks_surname = is_initial(tokens, part.end - 1);
  const std::size_t next = lacks_surname ? word_end(tokens, part.end - 1) : part.end;
  const bool is_linked = tokens[next].is(kParticle) && !tokens[next].is(kFunction);
  if ((is_one_word || lacks_surname || is_linked || is_initial(tokens, next)) &&
      tokens[part.first].is_capitalised()) {
    part.end = std::max(part.end, next_word_end(tokens, next));
  }
  // "ADEYEMI, Bethany"
  if (is_one_word && tokens[part.first].letters == Letters::upper && tokens[part.end].mark == ',' &&
      tokens[part.end + 1].letters == Letters::capital) {
    part.end = std::max(part.end, next_word_end(tokens, part.end + 1));
  }
  part.first = grow_left(tokens, part.first, is_one_word, basis);
  return part;
}

std::vector<std::string> words_of_name(const Tokens& tokens, Stretch name) {
  std::vector<std::string> words;
  for (std::size_t i = name.first; i < name.end; ++i) {
    if (!words.empty() && tokens.continues_split_word(i)) {
      words.back() += tokens.lower(i);
    } else if (tokens[i].is_alphanumeric() && !(tokens[i].is(kParticle) && tokens[i].is_lower())) {
      words.emplace_back(tokens.lower(i));
    }
  }
  std::ranges::sort(words);
  return words;
}

}  // namespace hushpage::pii
