#pragma once

// Keys, keyed hashes and authenticated encryption, through OpenSSL.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace hushpage {

std::string random_bytes(std::size_t count);

/// 32 bytes, by scrypt with N = 2^15, r = 8 and p = 3. Stored formats depend on these.
std::string derive_key(std::string_view passphrase, std::string_view salt);

/// HMAC-SHA-256, in lower-case hexadecimal.
std::string keyed_hash(std::string_view key, std::string_view message);

/// AES-256-GCM: a fresh 12-byte nonce, the ciphertext and a 16-byte tag, which also covers
/// `header`.
std::string seal(std::string_view key, std::string_view header, std::string_view plain);
/// Nothing if the key is wrong or any byte has changed.
std::optional<std::string> unseal(std::string_view key, std::string_view header,
                                  std::string_view sealed);

/// AES-CBC with PKCS #7 padding, after a fresh 16-byte IV. The key has 16, 24 or 32 bytes. It is
/// not authenticated, and is here only because Presidio's clients decrypt it.
std::string encrypt_cbc(std::string_view key, std::string_view plain);
/// Nothing if its padding is wrong, as it mostly is under another key.
std::optional<std::string> decrypt_cbc(std::string_view key, std::string_view encrypted);

}  // namespace hushpage
