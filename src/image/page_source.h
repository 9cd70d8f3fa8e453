#pragma once

#include <string>

#include "image/image.h"

namespace hushpage {

/// A page as it is displayed: upright, with square pixels, on an opaque ground.
struct PageImage {
  Image pixels;
  double width = 0, height = 0;  ///< In points for a PDF, in pixels for an image.
  std::string damage;            ///< Why part of the page may be missing, if it may.
};

/// An open file of pages. Errors give the cause alone: the caller names the file.
class PageSource {
 public:
  virtual ~PageSource() = default;
  virtual int page_count() const = 0;
  /// Counts from 0. A page that fails leaves the others readable.
  virtual PageImage render(int index) = 0;
};

/// Refuses a file with no pages, or with more than the limit.
void check_page_count(long long pages);

}  // namespace hushpage
