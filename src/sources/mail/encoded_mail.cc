#include "sources/mail/encoded_mail.h"

#include <re2/re2.h>

#include "text/unicode.h"

namespace hushpage::sources {

bool starts_as_mail(std::string_view head) {
  // An optional mbox line, any headers with their continuations, and one that only mail has.
  static const RE2 kHeaders(R"(\A\s*(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)*)"
                            R"((?i:from|subject|received|message-id|mime-version|)"
                            R"(content-transfer-encoding):)",
                            RE2::Latin1);
  return RE2::PartialMatch(std::string(without_byte_order_mark(head)), kHeaders);
}

bool holds_mail(std::string_view head) {
  static const RE2 kPasted(R"((?im)^[> ]*(?:mime-version: *1\.0|content-type: *\w+/.*)\r?$)",
                           RE2::Latin1);
  return RE2::PartialMatch(std::string(head), kPasted);
}

bool has_encoded_parts(const Input& mail) {
  static const RE2 kEncoding(
      R"((?im)^content-transfer-encoding\s*:\s*"?(?:base64|quoted-printable|(?:x-)?uue))"
      R"(|=\?[\w*.:-]+\?[bq]\?[^?\r\n]*\?=)"     // RFC 2047
      R"(|name\*(?:\d+\*)?=[\w-]*'[\w-]*'\S*%)"  // RFC 2231
      R"(|^begin [0-7]{3} .*\nM[ -`]{60}\r?$)",  // uuencode
      RE2::Latin1);
  constexpr std::size_t kChunkBytes = std::size_t{1} << 20;
  constexpr std::size_t kOverlapBytes = 2048;
  for (std::uint64_t offset = 0; offset < mail.size; offset += kChunkBytes) {
    if (RE2::PartialMatch(mail.read(offset, kChunkBytes + kOverlapBytes), kEncoding)) return true;
  }
  return false;
}

}  // namespace hushpage::sources
