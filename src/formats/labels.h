#pragma once

// docling's names, which DocTags and DoclingDocument JSON share.

#include <optional>
#include <string_view>

#include "document/document.h"

namespace hushpage {

std::string_view label_of(BlockKind kind);
std::optional<BlockKind> kind_of_label(std::string_view label);

/// The language if docling knows it, otherwise "unknown".
std::string_view docling_language(std::string_view language);

/// "bar_chart" gives "Bar chart".
std::string humanize(std::string_view label);

std::optional<PageStatus> status_of_name(std::string_view name);

}  // namespace hushpage
