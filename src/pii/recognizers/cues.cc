// The one matcher of cues. A cue is a label, or a word such as "call". It takes the nearest value
// of its type's shape: the one right after it, else one later in its sentence or in the answer to
// its question, else one just before it. The further a value lies, the plainer its shape must be,
// and the lower is its score.

#include <algorithm>

#include "pii/recognizers/names.h"
#include "pii/recognizers/recognizers.h"
#include "pii/recognizers/shapes.h"
#include "pii/rules.h"

namespace hushpage::pii {
namespace {

constexpr std::size_t kMostWordsBetween = 8;
constexpr std::size_t kMostTokensBetween = 48;
constexpr float kScoreLostPerWord = 0.02F;

// The end of "Caller:" or "[10:32] Dr Quill:" at the start of a line; 0 if there is none.
std::size_t speaker_end(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kMostTokens = 12;
  if (!tokens[first].starts_line()) return 0;
  if (tokens[first].size() == 1 && tokens[first].is_word() && tokens[first + 1].mark == '.')
    return first + 2;  // "Q." and "A."
  for (std::size_t i = first + 1, words = 0; i < first + kMostTokens && words < 3; ++i) {
    if (tokens[i].starts_line() || tokens[i].is_boundary()) break;
    if (tokens[i].mark == ':' && !(tokens[i + 1].is_number() && tokens[i + 1].gap == Gap::none))
      return i + 1;
    words += tokens[i].is_word() ? 1 : 0;
  }
  return 0;
}

class Cue {
 public:
  Cue(const Tokens& tokens, Stretch words, Heading label)
      : tokens_(tokens),
        words_(words),
        label_(label),
        shape_(Rules::built_in().shape_of(label.type)) {}

  // Gives the end of what it has read.
  std::size_t match(Claims& claims) const {
    Link link = read_link();
    if (!counts_here(link)) return words_.end;
    Stretch value;
    if (label_.reach != Reach::hint && (label_.reach != Reach::role || link.has_colon))
      value = {link.value, value_end(tokens_, label_, link)};
    if (value.empty() && label_.reach == Reach::role && !tokens_[link.value].starts_line())
      return match_number_of_person(link.value, claims);
    if (value.empty()) {
      if (label_.reach == Reach::anywhere || label_.reach == Reach::hint) match_far(claims);
      if (label_.reach == Reach::anywhere) match_before(claims);
      return words_.end;
    }
    add(value, 0, claims);
    value = match_list(value, link, claims);
    return shape_ == Shape::text ? words_.end : value.end;
  }

  // "555 0147 (mobile)", "K4471920 is my passport number".
  void match_before(Claims& claims) const {
    constexpr std::size_t kMostTokens = 12;
    std::size_t end = words_.first;
    if (tokens_[end - 1].is(kDeterminer) && tokens_[end - 2].is(kCopula)) {
      end -= 2;
    } else if (tokens_[end - 1].is_one_of("(-") && !tokens_[words_.end].is_alphanumeric()) {
      end -= 1;
    } else if (shape_ != Shape::phone || !tokens_[end].is_close() ||
               tokens_[words_.end].mark == ':') {
      return;
    }
    if (!tokens_[end - 1].is_alphanumeric() || label_.type == TypeId::reference) return;
    for (std::size_t first = end - std::min(end, kMostTokens); first < end; ++first) {
      if (may_start_value(first) && value_end(tokens_, label_, {first, false, false, true}) == end)
        return add({first, end}, 1, claims);
    }
  }

 private:
  bool has_digits() const {
    return shape_ == Shape::code || shape_ == Shape::date || shape_ == Shape::phone;
  }

  bool is_filler(const Link& link) const {
    const Token& token = tokens_[link.value];
    if (shape_ == Shape::word && link.has_colon && token.gap != Gap::none &&
        tokens_[link.value + 1].gap == Gap::none && !token.is_one_of("\"'`"))
      return false;  // A password may start with any mark.
    // "login(user)" is source code.
    if (token.mark == '(')
      return shape_ != Shape::phone && (shape_ != Shape::word || token.gap != Gap::none);
    if (token.is_word())
      return token.is(kLink | kCopula | kIdAfter) && !link.has_colon &&
             !tokens_.continues_chunk(link.value + 1) && tokens_[link.value + 1].mark != '-';
    return token.is_one_of(":=#.-*_\"'`>") || (token.kind == Kind::mark && token.mark == 0) ||
           (token.mark == '\t' && link.has_colon);
  }

  Link read_link() const {
    constexpr std::size_t kLongest = 10;
    Link link{words_.end};
    for (; link.value < words_.end + kLongest && is_filler(link); ++link.value) {
      const Token& token = tokens_[link.value];
      if (token.gap == Gap::paragraph && !link.has_colon) break;
      link.has_colon = link.has_colon || token.is_one_of(":=");
      link.has_copula = link.has_copula || token.is(kCopula);
    }
    if (shape_ != Shape::name) return link;
    link.value = after_titles(tokens_, link.value);
    // In a form, a label on a line of its own needs no colon. One word below may be another label.
    const Token& below = tokens_[words_.end];
    if (tokens_[words_.first].starts_line() && below.gap == Gap::line &&
        below.label == TypeId::none && !below.is_lower()) {
      const std::size_t end = name_end(tokens_, words_.end, true);
      link.has_colon = link.has_colon || (end > words_.end + 1 && tokens_[end].ends_line());
    }
    return link;
  }

  bool counts_here(const Link& link) const {
    // The last heading of a table is not the label of the first cell below.
    const bool is_last_heading = tokens_[link.value].starts_line() && !link.has_colon &&
                                 (tokens_[words_.first].gap == Gap::wide ||
                                  tokens_[words_.first - 1].kind == Kind::cell_end);
    const bool is_compared = tokens_[words_.end].mark == '=' &&
                             tokens_[words_.end + 1].mark == '=' &&
                             !tokens_[words_.end + 2].is_one_of("\"'");
    if (is_last_heading || is_compared || (label_.reach == Reach::heading && !link.has_colon))
      return false;
    return !ends_sentence(words_.end) || link.has_colon || is_asking();
  }

  // A short word before a period may be an abbreviation.
  bool ends_sentence(std::size_t mark) const {
    constexpr std::size_t kLongestAbbreviation = 5;
    const Token& before = tokens_[mark - 1];
    if (!tokens_[mark].is_one_of(".!;") || tokens_[mark + 1].gap == Gap::none) return false;
    if (tokens_[mark].mark != '.' || speaker_end(tokens_, mark + 1) != 0) return true;
    if (mark == words_.end) {
      const bool has_number_next =
          tokens_[mark + 1].is_close() && tokens_.count_digits({mark + 1, mark + 4}) > 3;
      return shape_ == Shape::name || (before.size() > kLongestAbbreviation && !has_number_next);
    }
    return !before.is(kTitle | kLink | kIdAfter) && !(before.is_word() && before.size() == 1);
  }

  // "Please confirm your date of birth."
  bool is_asking() const {
    const std::size_t first = words_.first;
    return tokens_.lower(first) == "your" || tokens_.lower(first - 1) == "your" ||
           tokens_.lower(first - 2) == "your";
  }

  bool may_start_value(std::size_t i) const {
    const Token& token = tokens_[i];
    if (token.kind == Kind::mark) return token.is_one_of("+(");
    return token.is_alphanumeric() && !tokens_.continues_chunk(i) &&
           !(token.gap == Gap::none && tokens_[i - 1].is_one_of("-/._,") &&
             tokens_[i - 2].is_alphanumeric());
  }

  // The "order" of "Tel for this order" announces nothing itself.
  bool takes_over(std::size_t i) const {
    const Token& token = tokens_[i];
    if (token.label == TypeId::none || token.reach > Reach::anywhere) return false;
    const bool is_aside = token.label_length == 1 && tokens_[i - 1].is(kDeterminer) &&
                          tokens_[i - 2].is(kFunction) && !tokens_[i - 2].is(kAnd);
    return !is_aside || label_.reach == Reach::hint;
  }

  struct Walk {
    Link link{.is_far = true};
    std::size_t words = 0;
    int sentences_left = 0;  // Of an answer.
    bool is_answer = false, is_past_comma = false;
  };

  // If the question or the request ends at `i`, where its answer starts; otherwise 0.
  std::size_t answer_start(std::size_t i) const {
    const std::size_t next = tokens_[i].is_one_of("?.") ? i + 1 : i;
    const std::size_t after_speaker = speaker_end(tokens_, next);
    if (tokens_[i].mark == '?') return std::max(next, after_speaker);
    // In a form, the next line starts with another label.
    const bool is_request = is_asking() && tokens_[i - 1].mark != ':' &&
                            (next > i || tokens_[words_.first - 2].is_lower());
    return is_request ? after_speaker : 0;
  }

  // Takes in the token at `walk.link.value`. False if no value of this cue can come after it.
  bool pass(Walk& walk) const {
    const std::size_t i = walk.link.value;
    const Token& token = tokens_[i];

    if (token.mark == '?' || token.kind == Kind::placeholder || takes_over(i)) return false;
    if (ends_sentence(i)) return walk.sentences_left-- > 0 && !tokens_[i + 1].starts_line();
    // The next message of a chat is in another field.
    if (token.is_boundary()) return walk.is_answer;
    if (!walk.is_answer && token.is(kAnd) && shape_ != Shape::phone && !is_in_question(i))
      return false;
    walk.is_past_comma = walk.is_past_comma || (token.mark == ',' && !walk.is_answer);
    walk.words += token.is_word() ? 1 : 0;
    if (token.is_word() || token.mark == ':')
      walk.link.has_copula = token.is(kCopula | kIdAfter) || token.mark == ':' ||
                             (walk.is_answer && (token.is(kFunction) || token.size() == 1 ||
                                                 tokens_[i + 1].is_one_of(",.")));
    return walk.words <= kMostWordsBetween;
  }

  bool is_in_question(std::size_t from) const {
    for (std::size_t i = from; i < from + kMostTokensBetween && !tokens_[i].starts_line(); ++i) {
      if (tokens_[i].is_one_of(".!?")) return tokens_[i].mark == '?';
    }
    return false;
  }

  // In a form, the next line belongs to another label. In a paragraph, the sentence goes on.
  bool leaves_line(const Walk& walk) const {
    const std::size_t i = walk.link.value;
    if (walk.is_answer || tokens_[i].is_close()) return false;
    if (tokens_[i].gap != Gap::line) return !walk.link.has_copula;
    return speaker_end(tokens_, i) != 0 ||
           !(tokens_[i].is_lower() || tokens_[i - 1].is_lower() || walk.link.has_copula) ||
           (i == words_.end && !tokens_[i].is_lower());
  }

  void match_far(Claims& claims) const {
    if (shape_ == Shape::address || shape_ == Shape::text || label_.type == TypeId::reference)
      return;
    // "The card limit is 50000" says nothing of a card.
    const Token& next = tokens_[words_.end];
    const bool is_modifier = next.is_word() && next.is_close() && !next.is(kFunction | kLink);
    const bool needs_question =
        shape_ == Shape::name || (is_modifier && words_.end == words_.first + 1 &&
                                  shape_ != Shape::date && shape_ != Shape::phone);
    Walk walk;
    std::size_t& i = walk.link.value;
    for (i = words_.end; i < words_.end + kMostTokensBetween; ++i) {
      if (const std::size_t answer = walk.is_answer ? 0 : answer_start(i))
        walk = {.link = {answer, false, true, true}, .sentences_left = 1, .is_answer = true};
      if (leaves_line(walk)) return;
      const bool may_be_here =
          walk.is_answer || (!needs_question && (!walk.is_past_comma || walk.link.has_copula ||
                                                 shape_ == Shape::phone));
      if (may_be_here && may_start_value(i)) {
        if (const Stretch value{i, value_end(tokens_, label_, walk.link)}; !value.empty()) {
          add(value, walk.words + 1, claims);
          match_list(value, walk.link, claims);
          return;
        }
      }
      if (!pass(walk)) return;
    }
  }

  // "Patient 4471920"
  std::size_t match_number_of_person(std::size_t first, Claims& claims) const {
    constexpr std::size_t kFewestBytes = 5;
    if (tokens_[words_.first].is(kFunction) || tokens_[first - 1].is(kFunction)) return words_.end;
    for (Stretch code{first};; code.first = code.end + 1) {
      code.end = tokens_[code.first].is_lower() ? 0 : plain_code_end(tokens_, code.first);
      if (code.empty() || tokens_.place(code).size() < kFewestBytes) break;
      claims.add(tokens_.claim(code, TypeId::id_number, Basis::guess));
      if (tokens_[code.end].mark != '/') break;
    }
    return words_.end;
  }

  // Further values: "A or B", "Velt, Nuria; Quill, Oren", or one on each line below the label.
  Stretch match_list(Stretch value, Link link, Claims& claims) const {
    while (has_digits() || shape_ == Shape::name) {
      const Token& joint = tokens_[value.end];
      const bool is_below = has_digits() && tokens_[value.first].starts_line() &&
                            joint.gap == Gap::line && link.value == value.first && !link.is_far;
      const bool is_joined =
          shape_ == Shape::name
              ? link.has_colon && (joint.is_one_of(";,&") || joint.is(kAnd)) && joint.is_close()
              : shape_ != Shape::date &&
                    (joint.is(kAnd) || joint.is_one_of(",/;") || tokens_.lower(value.end) == "or");
      if (!is_below && !is_joined) break;
      link = {is_below ? value.end : after_titles(tokens_, value.end + 1), true};
      const Stretch next{link.value, value_end(tokens_, {label_.type, Reach::role}, link)};
      if (next.empty() || !(is_below ? tokens_[next.end].ends_line() : is_alike(value, next)))
        break;
      add(value = next, 0, claims);
    }
    return value;
  }

  bool is_alike(Stretch value, Stretch next) const {
    if (shape_ == Shape::name)
      return tokens_[next.first].gap <= Gap::line && read_name(tokens_, next).is_full &&
             (tokens_[value.end].mark != ',' || label_.reach == Reach::role);
    return tokens_.count_digits(next) == tokens_.count_digits(value) &&
           tokens_[next.first].kind == tokens_[value.first].kind;
  }

  void add(Stretch value, std::size_t distance, Claims& claims) const {
    Claim claim = tokens_.claim(value, label_.type,
                                label_.reach == Reach::hint ? Basis::guess : Basis::label);
    if (label_.reach != Reach::hint)
      claim.score -= kScoreLostPerWord * static_cast<float>(distance);
    add_labelled(tokens_, value, claim, label_.reach, claims);
  }

  const Tokens& tokens_;
  Stretch words_;
  Heading label_;
  Shape shape_;
};

}  // namespace

void find_cued(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  constexpr Heading kPhoneHint{TypeId::phone, Reach::hint};
  for (std::size_t i = 0; i < tokens.size();) {
    const Token& token = tokens[i];
    if (token.is(kPhoneCue)) Cue(tokens, {i, i + 1}, kPhoneHint).match(claims);
    // "555 0147 (home)"
    if (token.is(kQualifier) && !tokens[i + 1].is_lower())
      Cue(tokens, {i, i + 1}, kPhoneHint).match_before(claims);
    i = token.label == TypeId::none
            ? i + 1
            : Cue(tokens, {i, i + token.label_length}, {token.label, token.reach}).match(claims);
  }
}

}  // namespace hushpage::pii
