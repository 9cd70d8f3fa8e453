#include "base/digest.h"

#include <openssl/evp.h>

#include <array>

#include "base/fail.h"

namespace hushpage {
namespace {

void check(bool succeeded) {
  if (!succeeded) fail(ErrorCode::internal, "OpenSSL cannot compute a hash");
}

}  // namespace

Digest::Digest(Algorithm algorithm) : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  const EVP_MD* method = algorithm == Algorithm::sha1     ? EVP_sha1()
                         : algorithm == Algorithm::sha512 ? EVP_sha512()
                                                          : EVP_sha256();
  check(context_ && EVP_DigestInit_ex(context_.get(), method, nullptr) == 1);
}

Digest& Digest::add(std::string_view bytes) {
  check(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
  return *this;
}

std::string Digest::finish() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  check(EVP_DigestFinal_ex(context_.get(), digest.data(), &size) == 1);
  return to_hex({reinterpret_cast<const char*>(digest.data()), size});
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const char byte : bytes) hex += {kDigits[byte >> 4 & 15], kDigits[byte & 15]};
  return hex;
}

std::string git_blob_id(std::string_view bytes) {
  return Digest(Digest::Algorithm::sha1)
      .add(concat("blob ", bytes.size(), '\0'))
      .add(bytes)
      .finish();
}

}  // namespace hushpage
