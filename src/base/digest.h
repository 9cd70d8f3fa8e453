#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace hushpage {

/// A hash of bytes that come in parts.
class Digest {
 public:
  enum class Algorithm { sha256, sha1, sha512 };
  explicit Digest(Algorithm algorithm = Algorithm::sha256);

  Digest& add(std::string_view bytes);
  /// In lower-case hexadecimal. It ends the hash.
  std::string finish();

 private:
  std::shared_ptr<evp_md_ctx_st> context_;
};

std::string to_hex(std::string_view bytes);

inline std::string sha256(std::string_view bytes) { return Digest().add(bytes).finish(); }

/// The id that git gives a file of this content, which the hub uses to name small files.
std::string git_blob_id(std::string_view bytes);

}  // namespace hushpage
