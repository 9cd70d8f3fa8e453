#include "base/hash_table.h"
#include "pii/decide.h"
#include "pii/recognizers/dates.h"
#include "pii/recognizers/names.h"
#include "pii/recognizers/phones.h"
#include "pii/recognizers/recognizers.h"
#include "pii/rules.h"

namespace hushpage::pii {
namespace {

constexpr float kFaintScore = 0.2F;
constexpr float kSureScore = 0.9F;
constexpr float kSureScoreOfFullName = 0.5F;
// For a name of one word that we know as another word, such as "Legal".
constexpr float kSureScoreOfListedWord = 0.99F;

// A model reads on across the spaces that part columns, and across the items of a list of people.
bool starts_another(const Tokens& tokens, std::size_t i, TypeId type, Stretch span) {
  constexpr std::size_t kWidestSpace = 2;
  const Token& token = tokens[i];
  if (token.gap == Gap::paragraph ||
      (token.gap == Gap::wide && token.begin - tokens[i - 1].end > kWidestSpace))
    return true;
  return type == TypeId::person && parts_two_names(tokens, i, span);
}

// The words that a text has in lower case, where no model found anything.
class PlainWords {
 public:
  explicit PlainWords(const Search& search) {
    const Tokens& tokens = search.tokens;
    std::vector<bool> is_found(tokens.size());
    for (const Claim& detection : search.detections) {
      const Stretch span = tokens.covering(tokens.text().from_original(detection.place));
      for (std::size_t i = span.first; i < span.end; ++i) is_found[i] = true;
    }
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].is_lower() && !is_found[i] && tokens[i].gap == Gap::space &&
          tokens[i + 1].gap != Gap::none)
        spellings_[tokens[i].spelling] = true;
    }
  }

  bool has(const Token& word) const {
    return word.is_capitalised() && spellings_.find(word.spelling) != nullptr;
  }

 private:
  HashTable<bool> spellings_;
};

// As a form's captions and headings are, where a capital says nothing.
bool is_in_capitals(const Tokens& tokens, Stretch words) {
  for (std::size_t i = words.first; i < words.end; ++i) {
    if (tokens[i].is_word() && tokens[i].size() > 1 && tokens[i].letters != Letters::upper)
      return false;
  }
  const auto is_prose = [&](std::size_t i) { return tokens[i].is_lower(); };
  return tokens[words.end - 1].letters == Letters::upper &&
         !(is_prose(words.first - 1) && tokens[words.first].is_close()) &&
         !(is_prose(words.end) && tokens[words.end].is_close());
}

bool is_sure_name(const Tokens& tokens, Stretch name, float score) {
  // The form of a full name is a second sign.
  if (!tokens[name.first].is_ideograph && !is_in_capitals(tokens, name) &&
      read_name(tokens, name).is_full)
    return score >= kSureScoreOfFullName;
  return score >= (is_role_word(tokens, name.first) ? kSureScoreOfListedWord : kSureScore);
}

// Where the writer uses capitals, a lone word without one is hardly a name.
bool is_plain_word(const Tokens& tokens, Stretch word) {
  constexpr std::size_t kReach = 12;
  if (word.end != word.first + 1 || !tokens[word.first].is_lower()) return false;
  std::size_t capitals = 0;
  for (std::size_t i = word.first - kReach; i != word.first + kReach + 1; ++i)
    capitals += tokens[i].is_capitalised() || tokens[i].kind == Kind::placeholder ? 1 : 0;
  return capitals > 1;
}

// English puts "the" before a title or a thing, and before one name at most: "the Velts".
bool looks_like_no_name(const Tokens& tokens, Stretch words) {
  return is_plain_word(tokens, words) ||
         (tokens.lower(words.first - 1) == "the" && tokens[words.first].is_close() &&
          words.end > words.first + 1);
}

// A model's faintest doubt is worth following in a sentence. A cell, a heading or a key gives it
// too little to go by.
bool is_in_sentence(const Tokens& tokens, Stretch words) {
  const auto is_word_of_line = [&](std::size_t word, std::size_t after_gap) {
    return tokens[word].is_word() && tokens[after_gap].is_close();
  };
  return !tokens[words.end].is_one_of("=(_") &&
         (is_word_of_line(words.first - 1, words.first) || is_word_of_line(words.end, words.end));
}

// A model often takes "Case No." with the number.
Stretch without_label(const Tokens& tokens, Stretch words) {
  for (std::size_t i = words.first - 2; i != words.first + 1; ++i) {
    const std::size_t end = i + tokens[i].label_length;
    if (tokens[i].label != TypeId::none && end > words.first &&
        Rules::built_in().shape_of(tokens[i].label) != Shape::address &&
        tokens[i].reach != Reach::role)
      return tokens.trimmed({std::min(end, words.end), words.end});
  }
  return words;
}

Stretch whole_value(const Tokens& tokens, Stretch words, const Claim& claim) {
  while (tokens.continues_chunk(words.first)) --words.first;
  words.end = tokens.chunk_end(words.end - 1);
  if (claim.type == TypeId::person) return whole_name(tokens, words, claim);
  // A model's span has at most eight words, and a number may have more.
  if (claim.type == TypeId::phone) {
    words.end = std::max(words.end, phone_end(tokens, words.first));
    if (tokens[words.first - 1].is_one_of("+(")) --words.first;
  }
  if (Rules::built_in().shape_of(claim.type) == Shape::date)
    words.end = std::max(words.end, date_end(tokens, words.first));
  return words;
}

// "II. Damages" looks like an initial and a surname, and so does the "I. Background" before it.
bool is_numbered_heading(const Tokens& tokens, Stretch words) {
  const std::string_view numeral = tokens.cased(words.first);
  if (words.end != words.first + 3 || !tokens[words.first].starts_line() ||
      tokens[words.first + 1].mark != '.' || !tokens[words.end].ends_line() ||
      numeral.find_first_not_of("IVX") != std::string_view::npos)
    return false;
  constexpr std::size_t kReach = 1 << 16;
  const std::string_view rest = tokens.text().cased().substr(tokens[words.first].end, kReach);
  return numeral.size() > 1 || (numeral == "I" && rest.find("\nII. ") != std::string_view::npos);
}

bool is_no_name(const Tokens& tokens, Stretch words, float score, bool is_scanned) {
  // A letter names nobody, and is often a key or an answer.
  const bool is_letter = words.end == words.first + 1 && is_initial(tokens, words.first) &&
                         !follows_title(tokens, words.first);
  const bool may_be_caption =
      is_scanned && (is_in_capitals(tokens, words) || tokens[words.end].mark == ':');
  return is_letter || (score < kSureScoreOfFullName && may_be_caption) ||
         (score < kFaintScore && !is_in_sentence(tokens, words)) ||
         (score < kSureScore &&
          (looks_like_no_name(tokens, words) || is_numbered_heading(tokens, words)));
}

void add_detected(const Search& search, const PlainWords& plain_words, Claim claim, Stretch words,
                  Claims& claims) {
  const Tokens& tokens = search.tokens;
  const bool is_person = claim.type == TypeId::person;
  words = tokens.trimmed(words);
  if (!is_person && !words.empty()) words = without_label(tokens, words);
  if (words.empty() || is_masked(tokens.place(words).in(tokens.text().cased()))) return;
  // A country identifies nobody, so no policy takes it for a place.
  if (claim.type == TypeId::location && tokens.phrase_end(words.first, kCountry) == words.end)
    return;
  claim.is_sure = claim.score >= kSureScore;
  const bool is_sure = is_person ? is_sure_name(tokens, words, claim.score) : claim.is_sure;
  words = whole_value(tokens, words, claim);
  if (words.empty() ||
      (is_person && is_no_name(tokens, words, claim.score, search.passage.is_from_ocr)))
    return;
  claim.place = tokens.place(words);
  claim.is_sure =
      is_sure && !(words.end == words.first + 1 && plain_words.has(tokens[words.first]));
  claims.add(claim);
}

}  // namespace

void find_detected(const Search& search, Claims& claims) {
  if (search.detections.empty()) return;
  const Tokens& tokens = search.tokens;
  const PlainWords plain_words(search);
  for (const Claim& detection : search.detections) {
    const Stretch span = tokens.covering(tokens.text().from_original(detection.place));
    tokens.for_each_part(
        span, [&](std::size_t i) { return starts_another(tokens, i, detection.type, span); },
        [&](Stretch words) { add_detected(search, plain_words, detection, words, claims); });
  }
}

}  // namespace hushpage::pii
