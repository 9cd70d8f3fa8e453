#pragma once

#include <map>

#include "base/scratch_file.h"
#include "image/page_source.h"
#include "pdf/writer.h"

namespace hushpage::pdf {

/// Lies unseen over its picture, to be searched and copied.
struct InvisibleWord {
  std::string text;
  Quad place;  ///< One em high, in points on the page.
};

/// A new PDF of pictures of pages. Memory does not grow with their pixels.
class SearchablePdf {
 public:
  /// `words` are in the order of their lines, and from left to right within one.
  void add_page(PageImage page, const std::vector<InvisibleWord>& words);
  void write(const std::function<void(std::string_view)>& append);

 private:
  StoredStream store(std::string dictionary, std::string_view bytes);
  StoredStream store_image(Image pixels);
  std::string show(const std::u32string& characters, std::size_t& font);

  ScratchFile streams_;
  Writer writer_;
  std::u32string alphabet_;  // In order of first use. Each font has a stretch of it.
  std::map<char32_t, std::size_t> places_;
};

}  // namespace hushpage::pdf
