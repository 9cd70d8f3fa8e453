#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hushpage {

/// The ISO 15924 code of the script that most letters have, such as "Latn"; empty without letters.
std::string script_of(std::string_view utf8);

struct LanguageShare {
  std::string language;  ///< Its ISO 639-2/T code, such as "deu".
  std::size_t bytes = 0;
};

/// Up to three languages of a text, the commonest first. None if CLD2 cannot tell reliably.
std::vector<LanguageShare> languages_of(std::string_view utf8);

/// The commonest of them; empty if there is none.
std::string language_of(std::string_view utf8);

/// The same as BCP 47 names it, such as "de".
std::string language_tag_of(std::string_view utf8);
/// The commonest language that is written in a script, in the same form; "und" for no script.
std::string likely_language_tag(const std::string& script);

}  // namespace hushpage
