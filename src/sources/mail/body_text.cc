#include "sources/mail/body_text.h"

#include <re2/re2.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "sources/tables/key_path.h"
#include "sources/text/encoding.h"
#include "text/unicode.h"

namespace hushpage::mail {

std::string decode_text(const std::string& bytes, const std::string& charset) {
  const bool is_named = !charset.empty() && !sources::is_one_of(charset, " us-ascii ascii ");
  std::string encoding =
      is_named ? charset : sources::choose_encoding(sources::Input::of_memory(bytes), "");
  // As browsers do, since Windows' mailers give this name to their own.
  if (sources::is_one_of(encoding, " iso-8859-1 latin1 ")) encoding = "windows-1252";
  const icu::UnicodeString text(
      bytes.data(), static_cast<std::int32_t>(bytes.size()),
      encoding == sources::kMostlyUtf8 ? sources::kUtf8 : encoding.c_str());
  if (text.isBogus() != 0) fail(ErrorCode::input, "its character set is unknown");
  std::string utf8;
  text.toUTF8String(utf8);
  std::erase(utf8, '\0');
  return utf8;
}

std::string unwrap_flowed(std::string_view text, bool deletes_spaces) {
  std::string whole;
  std::optional<std::size_t> open_depth;  // Of quotes, if the last line goes on.
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    std::string_view line = Range{at, end}.in(text);
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::size_t depth = std::min(line.find_first_not_of('>'), line.size());
    line.remove_prefix(depth + (line.substr(depth).starts_with(' ') ? 1 : 0));
    if (open_depth != depth)
      whole.append(open_depth ? "\n" : "").append(depth, '>').append(depth > 0 ? " " : "");
    const bool goes_on = line.ends_with(' ') && line != "-- ";
    whole.append(line.substr(0, line.size() - (goes_on && deletes_spaces ? 1 : 0)))
        .append(goes_on ? "" : "\n");
    open_depth = goes_on ? std::optional(depth) : std::nullopt;
  }
  return whole;
}

std::string without_encoded_blocks(std::string text, sources::Omissions& omissions) {
  static const RE2 kSignature(
      R"((?s)-----BEGIN PGP (?:SIGNATURE|PUBLIC KEY BLOCK)-----.*?-----END PGP [A-Z ]+-----)");
  static const RE2 kEncoded(
      R"((?m)(?s:-----BEGIN PGP MESSAGE-----.*?-----END PGP MESSAGE-----))"
      R"(|^begin [0-7]{3} .*\n(?:[ -`]+\n)+(?:end$)?)"
      R"(|^(?:[> ]*[A-Za-z0-9+/]{60,76}\n){2,}(?:[> ]*[A-Za-z0-9+/]+=*$)?)"
      R"(|(?i:content-transfer-encoding: *base64)\n(?:[> ]*\S.*\n)*?[> ]*\n(?:[> ]*[A-Za-z0-9+/]+=*(?:\n|\z))+)");
  omissions.count(Hidden::signature, RE2::GlobalReplace(&text, kSignature, ""));
  if (RE2::GlobalReplace(&text, kEncoded, "[An encoded block is left out.]\n") > 0)
    omissions.left_out.emplace_back("a block of its text", "it is encoded or encrypted");
  return text;
}

}  // namespace hushpage::mail
