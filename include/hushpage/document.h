#pragma once

#include <string>
#include <vector>

namespace hushpage {

enum class Format {
  markdown,
  html,
  json,  ///< A DoclingDocument.
  doctags,
  text,
};

/// Later releases may add statuses; anything but `complete` means that text may be missing.
enum class PageStatus {
  complete,
  token_limit,  ///< The reader was cut off; what it had written is kept.
  loop,         ///< The reader began to repeat itself, and was stopped.
  damaged,      ///< Part of the page's data is broken; the rest was read.
  failed,       ///< Nothing could be read.
  unread,       ///< It has writing that neither the reader nor OCR could read.
};

struct PageReport {
  int number = 0;  ///< In the source file, from 1.
  PageStatus status = PageStatus::complete;
  std::string problem;             ///< In words, unless the page is complete.
  std::vector<std::string> notes;  ///< What is worth knowing, even of a complete page.
};

}  // namespace hushpage
