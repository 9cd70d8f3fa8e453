#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "image/page_source.h"

namespace hushpage {

/// Other bytes may precede the header. Past the first kilobyte, it counts only in a whole file.
bool is_pdf(std::string_view content);

/// Pages are drawn as a viewer shows them: cropped, rotated, with annotations and filled forms.
std::unique_ptr<PageSource> open_pdf(const Bytes& file, const std::string& password);

}  // namespace hushpage
