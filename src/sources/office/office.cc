#include "sources/office/office.h"

#include <string>

#include "sources/office/excel/excel.h"
#include "sources/office/powerpoint/powerpoint.h"
#include "sources/office/raw_texts.h"
#include "sources/office/word/word.h"
#include "text/unicode.h"

namespace hushpage::office {

const sources::CompoundFormat kWordFormat = {rebuild_word, restore_package, read_word,
                                             audit_package};
const sources::CompoundFormat kExcelFormat = {rebuild_excel, restore_package, read_excel,
                                              audit_package};
const sources::CompoundFormat kPowerPointFormat = {rebuild_powerpoint, restore_package,
                                                   read_powerpoint, audit_package};

std::string office_extension_of(const sources::Input& archive) {
  const Package package(archive);
  if (package.main_part().empty()) return "";
  std::string type;
  for (const Element& part : package.xml("[content_types].xml").children) {
    if (lower_case(part["PartName"]) == "/" + package.main_part()) type = part["ContentType"];
  }
  const auto is_of = [&](const char* folder, const char* word, const char* other) {
    return package.main_part().starts_with(folder) || type.find(word) != std::string::npos ||
           type.find(other) != std::string::npos;
  };
  if (!package.main_part().ends_with(".xml")) return ".bin";
  if (is_of("word/", "wordprocessingml", "ms-word")) return ".docx";
  if (is_of("xl/", "spreadsheetml", "ms-excel")) return ".xlsx";
  return is_of("ppt/", "presentationml", "ms-powerpoint") ? ".pptx" : ".bin";
}

}  // namespace hushpage::office
