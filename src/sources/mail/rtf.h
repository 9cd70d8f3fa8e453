#pragma once

// The RTF in which Outlook keeps a message's body ([MS-OXRTFCP] and [MS-OXRTFEX]).

#include <cstdint>
#include <string>
#include <string_view>

namespace hushpage::mail {

std::string decompress_rtf(std::string_view packed);

struct RtfText {
  std::string text;  ///< UTF-8.
  bool is_html = false;
};

/// The HTML that it wraps, if it does; otherwise the text that it shows.
RtfText text_of_rtf(std::string_view rtf);

/// ICU's name for one of Windows' code pages.
std::string charset_of_code_page(std::uint32_t page);

}  // namespace hushpage::mail
