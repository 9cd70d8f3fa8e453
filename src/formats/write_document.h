#pragma once

#include "base/fail.h"
#include "formats/chunks.h"
#include "formats/docling_json.h"
#include "formats/doctags.h"
#include "formats/writers.h"

namespace hushpage {

inline std::string write_document(const Document& document, Format format) {
  switch (format) {
    case Format::markdown: return write_markdown(document);
    case Format::html: return write_html(document);
    case Format::json: return write_docling_json(document);
    case Format::doctags: return write_doctags(document);
    case Format::text: return write_text(document);
    case Format::chunks: return write_chunks(document);
    case Format::pdf:
      fail(ErrorCode::usage, "a PDF must be asked for when a whole file is converted");
  }
  fail(ErrorCode::usage, "unknown format ", static_cast<int>(format));
}

/// With its dot.
inline const char* extension_of(Format format) {
  switch (format) {
    case Format::markdown: return ".md";
    case Format::html: return ".html";
    case Format::json: return ".json";
    case Format::doctags: return ".doctags";
    case Format::text: return ".txt";
    case Format::chunks: return ".chunks.jsonl";
    case Format::pdf: return ".pdf";
  }
  fail(ErrorCode::usage, "unknown format ", static_cast<int>(format));
}

}  // namespace hushpage
