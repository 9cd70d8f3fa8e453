#pragma once

// Reading a file that has no pages to draw as a Document. Failures give the cause alone.

#include <functional>
#include <vector>

#include "hushpage/convert.h"
#include "sources/compound/format.h"

namespace hushpage::sources {

/// Reads a PDF or an image that lies within another file, with what it carries.
using ReadPages = std::function<std::vector<Page>(const File&, DocumentReader&)>;

struct ReadDocument {
  std::vector<Page> pages;
  Omissions omissions;
};

ReadDocument read_document(const File& file, PictureMode pictures, const ReadPages& read_pages,
                           const Observer& observer);

}  // namespace hushpage::sources
