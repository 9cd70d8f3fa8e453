#include "text/language.h"

#include <unicode/uchar.h>
#include <unicode/ucsdet.h>
#include <unicode/uloc.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <map>
#include <span>

#include "text/unicode.h"

namespace hushpage {

std::string script_of(std::string_view utf8) {
  std::map<UScriptCode, std::size_t> letters;
  for (const char32_t character : to_utf32(utf8)) {
    UErrorCode status = U_ZERO_ERROR;
    if (u_isalpha(static_cast<UChar32>(character)) != 0)
      ++letters[uscript_getScript(static_cast<UChar32>(character), &status)];
  }
  if (letters.empty()) return "";
  return uscript_getShortName(
      std::ranges::max_element(letters, {}, [](const auto& entry) { return entry.second; })->first);
}

// ICU's detector of encodings knows the commonest trigrams of fifteen such languages.
std::string latin_language_of(std::string_view utf8) {
  constexpr std::size_t kFewestLetters = 120;
  constexpr int kLeastConfidence = 30;
  std::string latin1;
  for (const char32_t character : to_utf32(utf8)) {
    const bool is_letter = u_isalpha(static_cast<UChar32>(character)) != 0;
    if (is_letter || !latin1.ends_with(' '))
      latin1 += !is_letter ? ' ' : character <= 0xFF ? static_cast<char>(character) : 'x';
  }
  if (latin1.size() < kFewestLetters) return "";
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), latin1.data(), static_cast<std::int32_t>(latin1.size()),
                 &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, U_SUCCESS(status) != 0 ? count : 0)) {
    const std::string language = ucsdet_getLanguage(match, &status);
    if (!language.empty() && ucsdet_getConfidence(match, &status) >= kLeastConfidence)
      return uloc_getISO3Language(language.c_str());
  }
  return "";
}

}  // namespace hushpage
