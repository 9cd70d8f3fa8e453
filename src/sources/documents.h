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

/// Puts the titles and headings of a file within another so many levels lower.
std::vector<Block> demoted(std::vector<Block> blocks, int levels);

/// A heading with a file's name, and its blocks.
void add_attachment(const NestedFile& file, DocumentReader& reader, std::vector<Block>& blocks);

}  // namespace hushpage::sources
