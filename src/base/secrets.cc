#include "base/secrets.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <memory>

#include "base/digest.h"
#include "base/fail.h"

namespace hushpage {
namespace {

constexpr std::size_t kKeyBytes = 32;
constexpr std::size_t kNonceBytes = 12;
constexpr std::size_t kTagBytes = 16;
constexpr std::size_t kBlockBytes = 16;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* writable(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

void check(bool succeeded, const char* work) {
  if (!succeeded) fail(ErrorCode::internal, "OpenSSL cannot ", work);
}

// Writes `tag` when it encrypts, and checks it when it decrypts.
std::optional<std::string> run_cipher(bool encrypts, std::string_view key, std::string_view nonce,
                                      std::string_view header, std::string_view input,
                                      std::string& tag) {
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> owner(EVP_CIPHER_CTX_new(),
                                                                              EVP_CIPHER_CTX_free);
  EVP_CIPHER_CTX* context = owner.get();
  int count = 0;
  check(context != nullptr && key.size() == kKeyBytes &&
            EVP_CipherInit_ex(context, EVP_aes_256_gcm(), nullptr, bytes_of(key), bytes_of(nonce),
                              encrypts ? 1 : 0) == 1 &&
            EVP_CipherUpdate(context, nullptr, &count, bytes_of(header),
                             static_cast<int>(header.size())) == 1,
        "start AES-GCM");
  std::string output(input.size(), '\0');
  constexpr std::size_t kChunk = std::size_t{1} << 24;  // OpenSSL counts in int.
  for (std::size_t at = 0; at < input.size(); at += kChunk) {
    const auto size = static_cast<int>(std::min(kChunk, input.size() - at));
    check(EVP_CipherUpdate(context, writable(output) + at, &count, bytes_of(input) + at, size) == 1,
          "run AES-GCM");
  }
  check(encrypts || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_SET_TAG, kTagBytes, tag.data()) == 1,
        "take a tag");
  if (EVP_CipherFinal_ex(context, writable(output) + output.size(), &count) != 1)
    return std::nullopt;
  check(!encrypts || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_GET_TAG, kTagBytes, tag.data()) == 1,
        "give a tag");
  return output;
}

// Nothing if the padding is wrong.
std::optional<std::string> run_cbc(bool encrypts, std::string_view key, std::string_view iv,
                                   std::string_view input) {
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  const EVP_CIPHER* cipher = EVP_get_cipherbyname(concat("aes-", 8 * key.size(), "-cbc").c_str());
  std::string output(input.size() + kBlockBytes, '\0');
  int body = 0, tail = 0;
  check(context && cipher != nullptr &&
            EVP_CipherInit(context.get(), cipher, bytes_of(key), bytes_of(iv), encrypts ? 1 : 0) ==
                1 &&
            EVP_CipherUpdate(context.get(), writable(output), &body, bytes_of(input),
                             static_cast<int>(input.size())) == 1,
        "run AES-CBC");
  if (EVP_CipherFinal(context.get(), writable(output) + body, &tail) != 1) return std::nullopt;
  return output.substr(0, body + tail);
}

}  // namespace

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  check(RAND_bytes(writable(bytes), static_cast<int>(count)) == 1, "give random bytes");
  return bytes;
}

std::string derive_key(std::string_view passphrase, std::string_view salt) {
  constexpr std::uint64_t kMostMemory = std::uint64_t{64} << 20;
  std::string key(kKeyBytes, '\0');
  check(EVP_PBE_scrypt(passphrase.data(), passphrase.size(), bytes_of(salt), salt.size(), 1 << 15,
                       8, 3, kMostMemory, writable(key), key.size()) == 1,
        "run scrypt");
  return key;
}

std::string encrypt_cbc(std::string_view key, std::string_view plain) {
  const std::string iv = random_bytes(kBlockBytes);
  const std::optional<std::string> encrypted = run_cbc(true, key, iv, plain);
  check(encrypted.has_value(), "encrypt");
  return iv + *encrypted;
}

std::optional<std::string> decrypt_cbc(std::string_view key, std::string_view encrypted) {
  if (encrypted.size() < 2 * kBlockBytes) return std::nullopt;
  return run_cbc(false, key, encrypted.substr(0, kBlockBytes), encrypted.substr(kBlockBytes));
}

std::string keyed_hash(std::string_view key, std::string_view message) {
  std::string digest(kKeyBytes, '\0');
  check(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), bytes_of(message),
             message.size(), writable(digest), nullptr) != nullptr,
        "run HMAC");
  return to_hex(digest);
}

std::string seal(std::string_view key, std::string_view header, std::string_view plain) {
  const std::string nonce = random_bytes(kNonceBytes);
  std::string tag(kTagBytes, '\0');
  const std::optional<std::string> cipher = run_cipher(true, key, nonce, header, plain, tag);
  check(cipher.has_value(), "finish AES-GCM");
  return nonce + *cipher + tag;
}

std::optional<std::string> unseal(std::string_view key, std::string_view header,
                                  std::string_view sealed) {
  if (sealed.size() < kNonceBytes + kTagBytes) return std::nullopt;
  std::string tag(sealed.substr(sealed.size() - kTagBytes));
  return run_cipher(false, key, sealed.substr(0, kNonceBytes), header,
                    sealed.substr(kNonceBytes, sealed.size() - kNonceBytes - kTagBytes), tag);
}

}  // namespace hushpage
