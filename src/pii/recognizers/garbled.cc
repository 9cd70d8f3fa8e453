#include "pii/recognizers/garbled.h"

#include <edlib.h>
#include <re2/re2.h>

#include <algorithm>

#include "pii/recognizers/recognizers.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

constexpr std::size_t kShortestName = 5;

void mend_chunk(std::string& word, Range chunk) {
  constexpr std::string_view kLookAlikes = "OoIl|SBZ";
  constexpr std::string_view kDigits = "00111582";
  constexpr std::size_t kFirstThatCodesUse = 5;  // From there on, only between digits.
  std::string mended(chunk.in(word));
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(mended, is_ascii_digit));
  if (2 * digits < mended.size()) return;
  for (std::size_t i = 0; i < mended.size(); ++i) {
    if (is_ascii_digit(mended[i])) continue;
    const std::size_t which = kLookAlikes.find(mended[i]);
    const bool is_inside = i > 0 && i + 1 < mended.size();
    if (which == std::string_view::npos || (which >= kFirstThatCodesUse && !is_inside)) return;
    mended[i] = kDigits[which];
  }
  word.replace(chunk.begin, chunk.size(), mended);
}

}  // namespace

std::string with_digits_mended(std::string word) {
  for (Range chunk; chunk.begin < word.size(); chunk.begin = chunk.end + 1) {
    chunk.end = std::min(word.find_first_of("-/.,:;()+", chunk.begin), word.size());
    mend_chunk(word, chunk);
  }
  return word;
}

void find_garbled(const Search& search, Claims& claims) {
  if (!search.passage.is_from_ocr) return;
  struct Outline {
    TypeId type;
    RE2 regex;
  };
  static const Outline kOutlines[] = {
      {TypeId::card, {R"(\b([2-6]\d{3}(?:[ \n-]?\d{3,5})(?:[ \n-]\d{3,5})(?:[ \n-]?\d{3,5}))\b)"}},
      {TypeId::iban,
       {R"(\b([A-Z]{2}[\dOISB]{2}[ \n]?[A-Z\d]{4}(?:[ \n]?\d[A-Z\d]\d\d){2,6})"
        R"((?:[ \n]?\d{1,3})?)\b)"}},
      {TypeId::email,
       {R"((?:^|[\x00- ])((?:[\w-]{1,12}[.,] )?[\w.+-]{2,} ?@ ?[A-Za-z][\w-]+)"
        R"((?:(?:\.| \.|[.,] ?)[a-z]{2,3}\b|\.[\w-]+)+|[!-~]+[a-z]@[a-z][!-~]*\w))"}},
  };
  const std::string_view text = search.tokens.text().cased();
  for (const Outline& outline : kOutlines) {
    re2::StringPiece rest(text.data(), text.size());
    for (re2::StringPiece value; RE2::FindAndConsume(&rest, outline.regex, &value);) {
      const auto begin = static_cast<std::size_t>(value.data() - text.data());
      claims.add({{begin, begin + value.size()}, outline.type});
    }
  }
}

void NameSpellings::add(std::string_view name) {
  for (Range word; word.begin < name.size(); word.begin = word.end + 1) {
    word.end = std::min(name.find_first_of(" \n\f", word.begin), name.size());
    const std::string letters = skeleton_of(word.in(name));
    if (count_code_points(letters) >= kShortestName) words_.insert(letters);
  }
}

bool is_within_edits(std::string_view first, std::string_view second, int edits) {
  // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the sizes are passed too.
  const EdlibAlignResult result = edlibAlign(
      first.data(), static_cast<int>(first.size()), second.data(), static_cast<int>(second.size()),
      edlibNewAlignConfig(edits, EDLIB_MODE_NW, EDLIB_TASK_DISTANCE, nullptr, 0));
  // NOLINTEND(bugprone-suspicious-stringview-data-usage)
  const bool is_near = result.editDistance >= 0;
  edlibFreeAlignResult(result);
  return is_near;
}

std::string NameSpellings::nearest(std::string_view word) const {
  const std::string letters = skeleton_of(word);
  const std::size_t length = count_code_points(letters);
  if (length < kShortestName) return "";
  const int most_edits = length >= 8 ? 2 : 1;
  for (const std::string& known : words_) {
    if (known.size() > letters.size() + 2 || letters.size() > known.size() + 2) continue;
    if (is_within_edits(letters, known, most_edits)) return known;
  }
  return "";
}

}  // namespace hushpage::pii
