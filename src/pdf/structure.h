#pragma once

#include <memory>
#include <string>

#include "base/bytes.h"

class QPDF;

namespace hushpage::pdf {

/// What PDFium does not tell about a file, read with qpdf. PDFium is the more forgiving of the
/// two, so a file or page that qpdf cannot read gets the defaults.
class Structure {
 public:
  Structure(const Bytes& file, const std::string& password);

  /// A dynamic XFA form: its pages are placeholders, and its content is made by a script.
  bool needs_rendering() const;
  /// The size of the page's unit, in points.
  double user_unit(int page) const;

  /// PDFium draws what it can of a broken stream, or nothing, and reports no error.
  bool has_broken_content(int page) const;
  bool has_broken_image(int page) const;

 private:
  template <typename Result, typename Read>
  Result read_page(int page, Result fallback, const Read& read) const;

  std::shared_ptr<QPDF> pdf_;
};

}  // namespace hushpage::pdf
