#pragma once

#include <string>
#include <string_view>

namespace hushpage {

/// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);

/// The id that git gives a file of this content, which the hub uses to name small files.
std::string git_blob_id(std::string_view bytes);

}  // namespace hushpage
