#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "hushpage/convert.h"
#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// For the inputs that are PDFs or images, which are known by their content.
struct PageOptions {
  bool writes_pages = true;  ///< NAME.redacted.pdf, or an image of the input's kind.
  /// The redacted document in these formats too. Chunks are made of every kind of file.
  std::vector<Format> formats;
  PictureMode pictures = PictureMode::placeholder;  ///< In those; they cannot be referenced.
  std::string password;
  /// A findings file from `scan_files`, or a folder of them, to apply in place of a search.
  std::filesystem::path findings;
  /// In order, each a type (or "all") and the text on its bars, or "placeholder".
  std::vector<std::pair<std::string, std::string>> bar_labels;
  bool keeps_comments = false;  ///< Of Office files. They are searched, and lose their authors.
  int dpi = 200;                ///< Of a redacted PDF.
  std::size_t max_tokens = 0;   ///< As in ConvertOptions, as are the next two.
  std::string page_break;
  ChunkLimit chunk_limit;
  int page_timeout = kPageTimeout;
  /// A PDF's pages are rebuilt as text and drawings where they can be. A policy may ask for it too.
  bool keeps_text = false;
  bool is_archival = false;  ///< A redacted PDF is PDF/A-2.
  /// In order, each a type (or "all") and the ground for removing it. A finding's own comes first.
  std::vector<std::pair<std::string, std::string>> reasons;
  /// Rectangles that are covered on every page: left, top, right and bottom.
  std::vector<std::array<double, 4>> covered;
  /// A findings file of `scan_files` also holds the text and the nested pages of its input.
  bool lists_text = false;
};

}  // namespace hushpage
