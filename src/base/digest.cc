#include "base/digest.h"

#include <openssl/evp.h>

#include <array>
#include <initializer_list>
#include <memory>

#include "base/fail.h"

namespace hushpage {
namespace {

std::string hex_digest(const EVP_MD* algorithm, std::initializer_list<std::string_view> parts) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  bool succeeded = context && EVP_DigestInit_ex(context.get(), algorithm, nullptr) == 1;
  for (const std::string_view part : parts) {
    succeeded = succeeded && EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
  }
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  if (!succeeded || EVP_DigestFinal_ex(context.get(), digest.data(), &size) != 1) {
    fail(ErrorCode::internal, "OpenSSL cannot compute ", EVP_MD_get0_name(algorithm));
  }
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (unsigned i = 0; i < size; ++i) hex += {kDigits[digest[i] >> 4], kDigits[digest[i] & 15]};
  return hex;
}

}  // namespace

std::string sha256(std::string_view bytes) { return hex_digest(EVP_sha256(), {bytes}); }

std::string git_blob_id(std::string_view bytes) {
  return hex_digest(EVP_sha1(), {concat("blob ", bytes.size(), '\0'), bytes});
}

}  // namespace hushpage
