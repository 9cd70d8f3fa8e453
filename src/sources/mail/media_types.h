#pragma once

// Media types and the extensions that go with them, each with its dot.

#include <string>
#include <string_view>

namespace hushpage::mail {

/// ".txt" for any other text, and "" for what else is unknown.
std::string extension_of_type(std::string_view type);

/// Of a result. What has no known extension was read as text.
std::string type_of_extension(const std::string& extension);

}  // namespace hushpage::mail
