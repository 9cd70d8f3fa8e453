#pragma once

#include <memory>

#include "base/atomic_file.h"
#include "codecs/image_file.h"
#include "sources/pages/bars.h"

namespace hushpage::pages {

/// A page for its bars. One that could not be read is blank, to keep its place.
PageImage draw_again(PageSource& source, const PageRecord& record, double dpi);

/// Writes a new image file from pixels. It never sees the source.
class ImageWriter {
 public:
  virtual ~ImageWriter() = default;
  virtual void add(const PageImage& page) = 0;
};

/// HEIC becomes JPEG.
std::unique_ptr<ImageWriter> image_writer(ImageKind kind, const AtomicFile& file);

/// For such a file, or without a `kind` for a PDF, with its dot. It is the input's own, if that
/// fits.
std::string extension_for(std::optional<ImageKind> kind, const std::filesystem::path& input);

}  // namespace hushpage::pages
