#include "pii/recognizers/names.h"

#include <algorithm>

#include "pii/recognizers/dates.h"

namespace hushpage::pii {
namespace {

constexpr WordClasses kNoName =
    kSigning | kFunction | kTitle | kRole | kGreeting | kClosing | kCompany | kNumbered | kNothing;
constexpr std::size_t kMostWords = 5;
// A chain such as "A-B-C" is walked from each of its parts, so an endless one would be quadratic.
constexpr std::size_t kMostJoins = 16;

// A label can be a name too, as "Nino" and "Vin" are, so more must show that it is a label.
bool is_label_start(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  if (token.label == TypeId::none) return false;
  const Token& next = tokens[i + token.label_length];
  constexpr std::size_t kLongestByChance = 4;
  const bool may_be_name = token.letters == Letters::capital && token.label_length == 1 &&
                           token.size() <= kLongestByChance && !next.is_number() &&
                           !next.is_one_of(".#+(") && !next.is(kIdAfter);
  return next.mark == ':' || (token.reach == Reach::anywhere && !may_be_name) ||
         (token.label == TypeId::date && !token.is(kOrdinary));
}

// A capital makes a name of "will" and "may", but not of "the".
bool may_be_name_word(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  if (!token.is_word() || tokens.continues_chunk(i) || is_label_start(tokens, i)) return false;
  if (token.is(kMonth) && date_end(tokens, i) != 0) return false;
  return !token.is(kNoName) || (token.is(kOrdinary) && token.is_capitalised());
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

std::size_t word_start(const Tokens& tokens, std::size_t i) {
  for (std::size_t count = 0; count < kMostJoins && joins(tokens, i - 1); ++count) i -= 2;
  return i;
}

// The end of the next capitalised word, past any initials and particles; 0 if there is none.
std::size_t next_word_end(const Tokens& tokens, std::size_t i) {
  for (const std::size_t last = i + 8; i < last && tokens[i].is_close();
       i = name_word_end(tokens, i)) {
    if (tokens.continues_chunk(i + 1)) break;  // A code, such as an IBAN's "GB10".
    if (is_name_word(tokens, i) ||
        (tokens[i].is_word() && joins(tokens, i + 1) && is_name_word(tokens, i + 2))) {
      return name_word_end(tokens, i);
    }
    const bool is_pronoun = tokens[i].is(kFunction) && tokens[i + 1].mark != '.';
    if (!tokens[i].is(kParticle) && (!is_initial(tokens, i) || is_pronoun)) break;
  }
  return 0;
}

// A given name that ends a line of a sentence, and a name that starts the next.
bool wraps_to_surname(const Tokens& tokens, std::size_t given) {
  const std::size_t next = given + 1;
  if (tokens[next].gap != Gap::line || !is_name_word(tokens, next) ||
      tokens[next].letters != tokens[given].letters || tokens[next + 1].mark == ':' ||
      (tokens[next + 1].is_capitalised() && tokens[next + 1].is_close()))
    return false;
  std::size_t before = given;
  while (before + 3 > given && tokens[before].is_close() &&
         (tokens[before - 1].is(kTitle) || tokens[before - 1].mark == '.'))
    --before;
  return tokens[before].is_close() &&
         (tokens[before - 1].is_lower() || tokens[before - 1].is(kFunction));
}

// "John Smith Jr" is not John Smith.
std::size_t with_suffix(const Tokens& tokens, std::size_t end) {
  const std::size_t suffix = tokens[end].mark == ',' ? end + 1 : end;
  return tokens[suffix].is(kNameSuffix) && tokens[suffix].is_capitalised() &&
                 tokens[suffix].is_close()
             ? suffix + 1
             : end;
}

// The "y" of "Ortega y Gasset" more often stands between two people.
bool is_conjunction(const Token& particle) { return particle.size() == 1; }

// A sentence's first word has its capital anyway. It is taken unless a detector has judged it.
std::size_t grow_left(const Tokens& tokens, std::size_t first, bool is_one_word, Basis basis) {
  for (std::size_t steps = 0; steps < kMostWords && tokens[first].is_close(); ++steps) {
    const std::size_t before = word_start(tokens, first - 1);
    if (tokens[before].mark == '.' && is_initial(tokens, before - 1) &&
        !tokens[before - 1].is(kTitle) && !tokens[before - 2].is_number()) {
      first = before - 1;
    } else if (tokens[before].is(kParticle) && is_name_word(tokens, before - 1) &&
               tokens[before].is_close() && !tokens[before].is(kFunction) &&
               (is_one_word || !is_conjunction(tokens[before]))) {
      first = word_start(tokens, before - 1);
    } else if (is_one_word && is_name_word(tokens, before) &&
               (basis != Basis::detector || !tokens.starts_sentence(before)) &&
               !tokens[before].is(kMonth | kPhoneCue | kFunction) &&
               tokens[before].label == TypeId::none) {
      first = before;
      is_one_word = false;
    } else if (is_one_word && tokens[before].is(kOrdinary) && !tokens[before].is(kMonth) &&
               tokens[before].letters == Letters::capital && tokens[before - 1].is_lower() &&
               tokens[before].is_close()) {
      // Within a sentence, the "Will" of "Will Green" has its capital for being a name.
      return before;
    } else {
      break;
    }
  }
  return first;
}

}  // namespace

bool is_name_word(const Tokens& tokens, std::size_t i) {
  return tokens[i].is_capitalised() && may_be_name_word(tokens, i) && !is_initial(tokens, i);
}

std::size_t name_word_end(const Tokens& tokens, std::size_t i) {
  if (is_initial(tokens, i) && tokens[i + 1].mark == '.')
    return tokens[i + 2].mark == '-' ? i + 3 : i + 2;
  for (std::size_t count = 0; count < kMostJoins && joins(tokens, i + 1); ++count) i += 2;
  return i + 1;
}

std::size_t capitalised_name_end(const Tokens& tokens, std::size_t first) {
  std::size_t end = 0;
  if (is_name_word(tokens, first) || (tokens[first].is_capitalised() && joins(tokens, first + 1))) {
    end = name_word_end(tokens, first);
  } else if (is_initial(tokens, first) || tokens[first].is(kParticle)) {
    end = next_word_end(tokens, name_word_end(tokens, first));
  }
  for (std::size_t words = 1; end != 0 && words < kMostWords && next_word_end(tokens, end) != 0;
       ++words) {
    end = next_word_end(tokens, end);
  }
  return end == first + 1 && wraps_to_surname(tokens, first) ? name_word_end(tokens, end) : end;
}

std::size_t uncased_name_end(const Tokens& tokens, std::size_t first, std::size_t most_words) {
  std::size_t end = first;
  for (std::size_t words = 0; words < most_words && (end == first || tokens[end].is_close()) &&
                              may_be_name_word(tokens, end);
       ++words) {
    end = name_word_end(tokens, end);
  }
  if (tokens[end].is_caseless() && tokens[end].is(kParticle) && tokens[end].is_close()) ++end;
  return end == first ? 0 : end;
}

bool is_company(const Tokens& tokens, std::size_t end) {
  const Token& next = tokens[tokens[end].mark == ',' ? end + 1 : end];
  return next.is(kCompany) && next.is_close() && !next.is_lower();
}

std::size_t after_titles(const Tokens& tokens, std::size_t i) {
  for (std::size_t count = 0;
       count < kMostWords && tokens[i].is(kTitle) && !tokens[i].is(kOrdinary); ++count) {
    i += tokens[i + 1].mark == '.' ? 2 : 1;
  }
  return i;
}

std::size_t spelt_name_end(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kFewestLetters = 4;
  constexpr std::size_t kMostLetters = 40;
  std::size_t end = first;
  std::size_t letters = 0;
  for (std::size_t i = first;
       letters < kMostLetters && is_initial(tokens, i) && (i == first || tokens[i].is_close());
       i = tokens[end].is_one_of("-,") ? end + 1 : end) {
    end = i + 1;
    ++letters;
  }
  return letters >= kFewestLetters ? end : 0;
}

bool parts_two_names(const Tokens& tokens, std::size_t i, Stretch names) {
  constexpr std::size_t kMostTokens = 16;
  const auto is_joint = [&](std::size_t at) {
    return tokens[at].is_one_of(";&/") || (tokens[at].is(kAnd) && tokens[at].is_lower());
  };
  // "... with Tom. Helen" ends a sentence, and "Chr. Olsen" or "St. John" does not.
  if (tokens[i].mark == '.') {
    return tokens[i + 1].gap != Gap::none && tokens[i - 1].letters == Letters::capital &&
           tokens[i - 1].size() > 2 && !tokens[i - 1].is(kTitle | kParticle | kNameSuffix) &&
           tokens.lower(i - 1).find_first_of("aeiouy") != std::string_view::npos;
  }
  if (tokens[i].mark != ',') return is_joint(i);
  // "Velt, Nuria" is one person, and "Nuria Velt, Oren Quill" two.
  Stretch around{i, i + 1};
  while (around.first > names.first && around.first + kMostTokens > i &&
         !is_joint(around.first - 1))
    --around.first;
  while (around.end < std::min(names.end, i + kMostTokens) && !is_joint(around.end)) ++around.end;
  return read_name(tokens, {around.first, i}).is_full &&
         read_name(tokens, {i + 1, around.end}).is_full;
}

bool are_initials_in_brackets(const Tokens& tokens, Stretch word) {
  const Token& token = tokens[word.first];
  return word.end == word.first + 1 && token.letters == Letters::upper && token.size() >= 2 &&
         token.size() <= 3 && tokens[word.first - 1].is_one_of("(\"") &&
         tokens[word.end].is_one_of(")\",;");
}

Stretch initials_after(const Tokens& tokens, Stretch name) {
  if (tokens[name.end].mark != '(') return {};
  const std::size_t first = name.end + (tokens[name.end + 1].mark == '"' ? 2 : 1);
  if (!are_initials_in_brackets(tokens, {first, first + 1})) return {};
  const std::vector<std::string> words = read_name(tokens, name).words;
  const std::string_view initials = tokens.lower(first);
  const bool match =
      words.size() > 1 && words.front().front() == initials.front() &&
      std::ranges::any_of(words.begin() + 1, words.end(),
                          [&](const std::string& word) { return word.front() == initials.back(); });
  return match ? Stretch{first, first + 1} : Stretch();
}

std::size_t name_end(const Tokens& tokens, std::size_t first, bool is_labelled) {
  std::size_t end = capitalised_name_end(tokens, first);
  if (end == 0 && (is_labelled || tokens[first].is_caseless())) {
    end = uncased_name_end(tokens, first, is_labelled ? 4 : 2);
  }
  if (end == 0 || is_company(tokens, end)) return 0;
  if (is_labelled && end == name_word_end(tokens, first) && tokens[end].mark == ',' &&
      tokens[end + 1].is_close()) {
    end = std::max(end, capitalised_name_end(tokens, end + 1));
  }
  const bool ends_in_initial = is_initial(tokens, end) && tokens[end].is_close() &&
                               tokens[end + 1].ends_phrase() && tokens[end + 1].mark != '\'';
  return ends_in_initial ? end + 1 : with_suffix(tokens, end);
}

Stretch whole_name(const Tokens& tokens, Stretch part, const Claim& claim) {
  part = tokens.trimmed(part);
  if (part.end >= part.first + 3 && tokens[part.end - 2].mark == '\'' &&
      tokens.lower(part.end - 1) == "s") {
    part.end -= 2;
  }
  const auto is_no_part = [&](std::size_t i) {
    if (tokens[i].is(kMonth) && tokens[i - 1].is_number() && tokens[i].is_close()) return true;
    constexpr std::size_t kLongestByChance = 4;  // "Son" is a surname too.
    if (tokens[i].is(kRelative) && tokens[i].size() > kLongestByChance) return true;
    // No list overrules a model that is sure of a word with a capital, as of "Per" in "Per Olsen".
    const bool is_doubted =
        !claim.is_sure || tokens[i].letters != Letters::capital || tokens[i].size() > 4;
    return (tokens[i].is(is_doubted ? kNoName : kNoName & ~(kFunction | kNothing)) ||
            tokens[i].reach == Reach::role) &&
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
              ? name_word_end(tokens, part.end - 1)
              : part.end};

  // A model that doubts a word has doubted its neighbours more.
  constexpr float kLeastScoreToGrow = 0.5F;
  if (claim.basis == Basis::detector && claim.score < kLeastScoreToGrow) return part;

  // German capitalises every noun, and headings every word, so a name of two words is left as it
  // is.
  const bool is_one_word = read_name(tokens, part).words.size() == 1;
  const bool lacks_surname = is_initial(tokens, part.end - 1);
  const std::size_t next = lacks_surname ? name_word_end(tokens, part.end - 1) : part.end;
  const bool is_linked =
      tokens[next].is(kParticle) && !tokens[next].is(kFunction) && !is_conjunction(tokens[next]);
  if ((is_one_word || lacks_surname || is_linked || is_initial(tokens, next)) &&
      tokens[part.first].is_capitalised()) {
    part.end = std::max(part.end, next_word_end(tokens, next));
  }
  // "ADEYEMI, Bethany"
  if (is_one_word && tokens[part.first].letters == Letters::upper && tokens[part.end].mark == ',' &&
      tokens[part.end + 1].letters == Letters::capital) {
    part.end = std::max(part.end, next_word_end(tokens, part.end + 1));
  }
  part.first = grow_left(tokens, part.first, is_one_word, claim.basis);
  part.end = with_suffix(tokens, part.end);
  return part;
}

}  // namespace hushpage::pii
