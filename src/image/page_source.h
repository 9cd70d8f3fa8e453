#pragma once

#include <functional>
#include <string>

#include "image/stored_page.h"
#include "image/text_layer.h"
#include "image/vector_page.h"

namespace hushpage {

/// A page as it is displayed: upright, with square pixels, on an opaque ground.
struct PageImage {
  Image pixels;
  double width = 0, height = 0;  ///< In points for a PDF, in pixels for an image.
  std::string damage;            ///< Why part of the page may be missing, if it may.
  TextLayer layer;               ///< Of a PDF, if it was asked for.
  double dpi = 0;                ///< Of an image that states it.

  Affine to_pixels() const {
    return Affine::scale(static_cast<double>(pixels.width) / width,
                         static_cast<double>(pixels.height) / height);
  }
};

struct Rendering {
  double dpi = 144;  ///< Of a PDF; by default, docling's.
  Ground ground = Ground::contrasting;
  bool reads_text = false;
  bool reads_annotations = true;  ///< With the text: what was typed into forms and notes.
  bool draws_bars = true;         ///< Those that hushpage has painted over a rebuilt page.
  bool operator==(const Rendering&) const = default;
};

/// A file that a PDF carries besides its pages.
struct Attachment {
  std::string name;
  std::function<std::string()> content;  ///< Valid while its PageSource is.
};

struct CopiedPage {
  StoredPage stored;
  Affine to_display;  ///< From the page's own space.
  bool drops_hidden_text = false;
};

/// An open file of pages. Errors give the cause alone: the caller names the file.
class PageSource {
 public:
  virtual ~PageSource() = default;
  virtual int page_count() const = 0;
  /// False for an image, which has the same pixels at every resolution.
  virtual bool is_scalable() const { return false; }
  virtual std::vector<Attachment> attachments() const { return {}; }
  /// Counts from 0. A page that fails leaves the others readable.
  PageImage render(int index, const Rendering& rendering = {}) { return draw(index, rendering); }

  /// Of an image that a PDF can hold as it is.
  virtual std::optional<StoredImage> stored_image(int /*index*/) { return std::nullopt; }

  // The rest is only for a PDF.

  /// What the page shows outside the `bars`. If that cannot be had, the error says why.
  virtual VectorPage rebuild(int index, const std::vector<Quad>& bars, double dpi);
  /// With `drops_hidden_text`, it lacks an earlier OCR's words.
  virtual CopiedPage copy(int index, bool drops_hidden_text);
  /// What a copied page refers to.
  virtual std::vector<StoredObject> stored_objects(const std::vector<std::int64_t>& ids,
                                                   bool drops_invisible_text);

 private:
  virtual PageImage draw(int index, const Rendering& rendering) = 0;
};

/// Refuses a file with no pages, or with more than the limit.
void check_page_count(long long pages);

}  // namespace hushpage
