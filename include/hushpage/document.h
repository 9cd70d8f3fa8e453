#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

enum class Format {
  markdown,
  html,
  json,  ///< A DoclingDocument.
  doctags,
  text,
  chunks,  ///< JSON Lines for retrieval.
  pdf,     ///< A searchable copy of a PDF or an image. See ConvertOptions::makes_pdf.
};

/// How large a chunk's text may be.
struct ChunkLimit {
  std::size_t size = 1500;
  /// If so, `size` is in an embedding model's tokens, which are estimated, and includes the
  /// headings. Otherwise it is in characters.
  bool counts_tokens = false;
};

/// The seconds that drawing a page and reading it by Tesseract may take, unless a job says
/// otherwise. A page that takes longer has failed.
inline constexpr int kPageTimeout = 60;

/// Later releases may add statuses; anything but `complete` means that text may be missing.
enum class PageStatus {
  complete,
  token_limit,  ///< The reader was cut off; what it had written is kept.
  loop,         ///< The reader began to repeat itself, and was stopped.
  damaged,      ///< Part of the page's data is broken; the rest was read.
  failed,       ///< Nothing could be read.
  unread,       ///< It has writing that neither the reader nor OCR could read.
};

inline const char* name_of(PageStatus status) {
  switch (status) {
    case PageStatus::complete: return "complete";
    case PageStatus::token_limit: return "token_limit";
    case PageStatus::loop: return "loop";
    case PageStatus::damaged: return "damaged";
    case PageStatus::failed: return "failed";
    case PageStatus::unread: return "unread";
  }
  return "";
}

struct PageReport {
  int number = 0;  ///< In the source file, from 1.
  PageStatus status = PageStatus::complete;
  std::string problem;             ///< In words, unless the page is complete.
  std::vector<std::string> notes;  ///< What is worth knowing, even of a complete page.
};

}  // namespace hushpage
