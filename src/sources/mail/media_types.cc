#include "sources/mail/media_types.h"

#include <string>
#include <string_view>
#include <utility>

#include "text/unicode.h"

namespace hushpage::mail {
namespace {

constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
    {".pdf", "application/pdf"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".tif", "image/tiff"},
    {".tiff", "image/tiff"},
    {".webp", "image/webp"},
    {".eml", "message/rfc822"},
    {".mbox", "application/mbox"},
    {".zip", "application/zip"},
    {".csv", "text/csv"},
    {".html", "text/html"},
    {".htm", "text/html"},
    {".md", "text/markdown"},
    {".json", "application/json"},
    {".xml", "application/xml"},
    {".ics", "text/calendar"},
    {".vcf", "text/vcard"},
    {".vcf", "text/x-vcard"},
    {".rtf", "text/rtf"},
    {".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
    {".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
    {".pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"},
};

}  // namespace

std::string extension_of_type(std::string_view type) {
  for (const auto& [extension, known] : kTypes) {
    if (known == type) return std::string(extension);
  }
  return type.starts_with("text/") || type.starts_with("message/") ? ".txt" : "";
}

std::string type_of_extension(const std::string& extension) {
  for (const auto& [known, type] : kTypes) {
    if (known == lower_case(extension)) return std::string(type);
  }
  return "text/plain";
}

}  // namespace hushpage::mail
