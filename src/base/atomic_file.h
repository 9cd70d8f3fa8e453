#pragma once

#include <filesystem>
#include <string_view>

namespace hushpage {

enum class IfExists { refuse, replace };

/// The file appears whole under its name, or nothing changes.
void write_file(const std::filesystem::path& path, std::string_view content, IfExists if_exists);

}  // namespace hushpage
