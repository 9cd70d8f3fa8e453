#pragma once

#include <string>
#include <string_view>

namespace hushpage {

/// The ISO 15924 code of the script that most letters have, such as "Latn"; empty without letters.
std::string script_of(std::string_view utf8);

/// The ISO 639-2/T code, such as "deu", of a text in Latin script. Empty if it is too short to
/// tell.
std::string latin_language_of(std::string_view utf8);

}  // namespace hushpage
