#include "sources/compound/file_name.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

#include "text/unicode.h"

namespace hushpage::sources {
namespace {

std::string known_extension_of(const std::string& name) {
  const std::string extension = std::filesystem::path(name).extension();
  return is_known_extension(extension) ? extension : "";
}

}  // namespace

void add_file_name(std::string& name, Texts& texts) {
  const std::string extension = known_extension_of(name);
  texts.add_name({name.substr(0, name.size() - extension.size()),
                  [&name, extension](const std::string& stem) { name = stem + extension; }});
}

std::string plain_file_name(std::string name, const std::string& extension) {
  std::ranges::replace_if(
      name,
      [](char byte) {
        return static_cast<unsigned char>(byte) < ' ' ||
               std::string_view("/\\:*?\"<>|").find(byte) != std::string_view::npos;
      },
      '_');
  name.erase(0, name.find_first_not_of(". "));
  if (name.empty()) name = "unnamed";
  // An unknown extension is the input's own, and may be the end of a value: "hamish.voss".
  if (extension.empty() || !is_known_extension(extension)) return name;
  return name.substr(0, name.size() - known_extension_of(name).size()) + extension;
}

}  // namespace hushpage::sources
