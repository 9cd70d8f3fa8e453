#include "sources/office/powerpoint/comments.h"

#include <string>

namespace hushpage::office {

bool has_newer_comments(const Package& package, const std::string& part) {
  return package.has(part) &&
         package.read(part).find("/powerpoint/2018/8/main") != std::string::npos;
}

std::size_t count_comments(const Package& package, const std::string& part) {
  const std::string xml = package.has(part) ? package.read(part) : "";
  std::size_t count = 0;
  for (const char* opening : {":cm ", ":reply "}) {
    for (std::size_t at = xml.find(opening); at != std::string::npos;
         at = xml.find(opening, at + 1))
      ++count;
  }
  return count;
}

}  // namespace hushpage::office
