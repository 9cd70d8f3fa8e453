#include "text/language.h"

#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/uloc.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>

// After <cstdio>, which it needs but does not include.
#include <cld2/public/compact_lang_det.h>

#include "text/code_points.h"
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

std::vector<LanguageShare> languages_of(std::string_view utf8) {
  // CLD2 takes no control characters or ill-formed bytes, and looks only at letters anyway.
  std::string letters;
  for (Range character; character.begin < utf8.size(); character.begin = character.end) {
    const auto [value, end] = code_point_at(utf8, character.begin);
    character.end = end;
    letters += (U_GET_GC_MASK(value) & (U_GC_L_MASK | U_GC_M_MASK)) != 0 ? character.in(utf8) : " ";
  }
  std::array<CLD2::Language, 3> languages{};
  std::array<int, 3> percents{};
  int bytes = 0;
  bool is_reliable = false;
  CLD2::ExtDetectLanguageSummary(letters.c_str(), static_cast<int>(letters.size()), true,
                                 languages.data(), percents.data(), &bytes, &is_reliable);
  std::vector<LanguageShare> shares;
  for (std::size_t i = 0; i < languages.size() && is_reliable; ++i) {
    if (languages[i] == CLD2::UNKNOWN_LANGUAGE) continue;
    const std::string code = uloc_getISO3Language(CLD2::LanguageCode(languages[i]));
    shares.push_back(
        {code.empty() ? "und" : code, static_cast<std::size_t>(bytes) * percents[i] / 100});
  }
  return shares;
}

std::string language_of(std::string_view utf8) {
  const std::vector<LanguageShare> shares = languages_of(utf8);
  return shares.empty() ? "" : shares.front().language;
}

std::string language_tag_of(std::string_view utf8) {
  const std::string language = language_of(utf8);
  if (language.empty() || language == "und") return "";
  return icu::Locale::createCanonical(language.c_str()).getLanguage();
}

std::string likely_language_tag(const std::string& script) {
  icu::Locale locale(("und_" + script).c_str());
  UErrorCode status = U_ZERO_ERROR;
  locale.addLikelySubtags(status);
  return script.empty() || *locale.getLanguage() == 0 ? "und" : locale.getLanguage();
}

}  // namespace hushpage
