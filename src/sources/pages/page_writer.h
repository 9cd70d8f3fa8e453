#pragma once

#include <memory>

#include "base/atomic_file.h"
#include "codecs/image_file.h"
#include "pdf/searchable_pdf.h"
#include "sources/pages/bars.h"

namespace hushpage::pages {

/// A page for its bars. One that could not be read is blank, to keep its place.
PageImage draw_again(PageSource& source, const PageRecord& record, double dpi);

/// Writes a new file from pixels and words. It never sees the source.
class PageWriter {
 public:
  virtual ~PageWriter() = default;
  virtual void add(PageImage page, const std::vector<pdf::InvisibleWord>& words) = 0;
  virtual void finish() {}
};

/// A PDF without a `kind`. HEIC becomes JPEG.
std::unique_ptr<PageWriter> page_writer(std::optional<ImageKind> kind, const AtomicFile& file);

/// For such a file, with its dot. It is the input's own, if that fits.
std::string extension_for(std::optional<ImageKind> kind, const std::filesystem::path& input);

}  // namespace hushpage::pages
