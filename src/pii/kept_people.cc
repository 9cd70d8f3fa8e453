#include "pii/kept_people.h"

#include <algorithm>

#include "pii/recognizers/garbled.h"
#include "pii/recognizers/names.h"
#include "pii/rules.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

PersonName name_in(const std::string& text) {
  Tokens tokens(text);
  Rules::built_in().lexicon().annotate(tokens);
  const std::size_t first = after_titles(tokens, 0);
  return read_name(tokens, {first < tokens.size() ? first : 0, tokens.size()});
}

// With the characters that OCR confuses made the same.
std::string as_ocr_sees(const std::string& skeleton) {
  constexpr std::string_view kLetters = "oilsb";
  constexpr std::string_view kDigits = "01158";
  std::string text = replace_all(skeleton, "rn", "m");
  for (char& byte : text) {
    if (const std::size_t at = kLetters.find(byte); at != kLetters.npos) byte = kDigits[at];
  }
  return text;
}

std::string digits_of(std::string text) {
  std::erase_if(text, [](char byte) { return !is_ascii_digit(byte); });
  return text;
}

// Both are skeletons. A number that differs by a digit may be a colleague's, so only a letter may
// be wrong, and only in a long text.
bool is_misreading(const std::string& read, const std::string& known) {
  constexpr std::size_t kShortest = 10;
  const std::string a = as_ocr_sees(read);
  const std::string b = as_ocr_sees(known);
  if (a == b) return true;
  if (known.size() < kShortest || !has_letter(known) || digits_of(read) != digits_of(known) ||
      a.empty() || a[0] != b[0])
    return false;
  return is_within_edits(a, b, 1);
}

// "+44 7700 900654" is "07700 900654".
bool is_same_phone(const std::string& first, const std::string& second) {
  constexpr std::size_t kFewestDigits = 8;
  const auto [shorter, longer] =
      std::minmax(first, second, [](const auto& a, const auto& b) { return a.size() < b.size(); });
  const std::string own = shorter.substr(std::min(shorter.find_first_not_of('0'), shorter.size()));
  return own.size() >= kFewestDigits && longer.ends_with(own);
}

// "imogen.tarrant@" and "tarrant_imogen@". An initial could be a relative's.
bool is_address_of(std::string_view address, const PersonName& name) {
  const std::string own = skeleton_of(address.substr(0, address.find('@')));
  const std::string& first = name.words.front();
  const std::string& last = name.words.back();
  return name.is_full && (own == skeleton_of(first + last) || own == skeleton_of(last + first));
}

bool are_of_other_sexes(WordClasses first, WordClasses second) {
  return first != 0 && second != 0 && (first & second) == 0;
}

}  // namespace

void KeptPeople::add_name(const std::string& name) {
  if (PersonName read = name_in(name); !read.words.empty()) names_.push_back(std::move(read));
}

void KeptPeople::add_value(const std::string& value) { values_.push_back(skeleton_of(value)); }

void KeptPeople::add_namesake(const std::string& name) {
  constexpr std::size_t kMostWords = 4;
  if (name.find_first_of("0123456789@") != std::string::npos) return;
  if (PersonName read = name_in(name); read.is_full && read.words.size() <= kMostWords)
    namesakes_.push_back(std::move(read));
}

Kinship KeptPeople::judge(const PersonName& mention, const People& people, bool is_from_ocr,
                          std::string& identity) const {
  if (mention.words.empty()) return Kinship::other;
  Kinship kinship = Kinship::other;
  const std::string found = identity;
  const auto set_apart = [&] {
    identity = mention.spelling() + (mention.spelling() == found || mention.is_full ? "" : " (?)");
    kinship = Kinship::doubtful;
  };
  for (const PersonName& name : names_) {
    const WordClasses titles = name.title != 0 ? name.title : people.titles_of(name);
    const bool is_part = is_part_of(mention.words, name.words);
    const bool has_same_ends =
        mention.words.front() == name.words.front() && mention.words.back() == name.words.back();
    if (are_of_other_sexes(mention.title, titles)) {
      if (found == name.spelling()) identity = mention.spelling() + " (other)";
      continue;
    }
    const bool is_theirs =
        mention.is_full
            ? (is_part && has_same_ends) ||
                  (is_from_ocr &&
                   is_misreading(skeleton_of(mention.spelling()), skeleton_of(name.spelling())))
            : found == name.spelling() && !(titles == 0 && people.has_both_titles(mention));
    if (is_theirs) {
      identity = name.spelling();
      return Kinship::kept;
    }
    if (is_part || has_same_ends || found == name.spelling()) set_apart();
  }
  for (const PersonName& name : namesakes_) {
    if (!mention.is_full && is_part_of(mention.words, name.words)) set_apart();
  }
  return kinship;
}

bool KeptPeople::has_value(std::string_view value, TypeId type, bool is_from_ocr) const {
  constexpr std::size_t kShortestPart = 6;
  if (type == TypeId::email && std::ranges::any_of(names_, [&](const PersonName& name) {
        return is_address_of(value, name);
      }))
    return true;
  const std::string own = skeleton_of(value);
  // An address may be found line by line, and a number that OCR has parted piece by piece. But
  // "4 Larch Close" is no part of "14 Larch Close".
  const auto is_part = [&](const std::string& whole) {
    const std::size_t at = whole.find(own);
    if (own.size() < kShortestPart || at == std::string::npos) return false;
    if (type != TypeId::address) return is_from_ocr && type != TypeId::email;
    return at == 0 || !(is_ascii_digit(whole[at - 1]) && is_ascii_digit(own[0]));
  };
  return !own.empty() && std::ranges::any_of(values_, [&](const std::string& known) {
    return own == known || is_part(known) || (is_from_ocr && is_misreading(own, known)) ||
           (type == TypeId::phone && is_same_phone(own, known));
  });
}

}  // namespace hushpage::pii
