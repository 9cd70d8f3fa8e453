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

struct Rendering {
  double dpi = 144;  ///< Of a PDF; by default, docling's.
  Ground ground = Ground::contrasting;
  bool operator==(const Rendering&) const = default;
};

/// An open file of pages. Errors give the cause alone: the caller names the file.
class PageSource {
 public:
  virtual ~PageSource() = default;
  virtual int page_count() const = 0;
  /// Counts from 0. A page that fails leaves the others readable.
  PageImage render(int index, const Rendering& rendering = {}) { return draw(index, rendering); }

 private:
  virtual PageImage draw(int index, const Rendering& rendering) = 0;
};

/// Refuses a file with no pages, or with more than the limit.
void check_page_count(long long pages);

}  // namespace hushpage
