#include "base/base64.h"

#include <openssl/evp.h>

#include <algorithm>

#include "base/arithmetic.h"
#include "base/fail.h"

namespace hushpage {
namespace {

// Both directions have this signature, and return the size of their result or -1.
int convert(decltype(&EVP_EncodeBlock) direction, std::string_view from, std::string& to) {
  return direction(reinterpret_cast<unsigned char*>(to.data()),
                   reinterpret_cast<const unsigned char*>(from.data()),
                   static_cast<int>(from.size()));
}

}  // namespace

std::string encode_base64(std::string_view bytes) {
  std::string text(4 * divide_up(bytes.size(), 3) + 1, '\0');
  text.resize(convert(EVP_EncodeBlock, bytes, text));
  return text;
}

std::string decode_base64(std::string_view text) {
  std::string bytes(3 * divide_up(text.size(), 4), '\0');
  const int padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
  const int size = convert(EVP_DecodeBlock, text, bytes);
  if (size < padding) fail(ErrorCode::input, "it holds damaged base64");
  bytes.resize(size - padding);
  return bytes;
}

}  // namespace hushpage
