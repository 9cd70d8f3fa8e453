#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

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
  /// The embedded files, a portfolio's too, and those pinned to a page: names, and their readers.
  std::vector<std::pair<std::string, std::function<std::string()>>> attachments() const;
  /// Flattening a page's annotations makes PDFium forget the size and the fonts that the page
  /// inherits. If a page is at risk, this is an unencrypted copy of the file in which no page
  /// inherits anything; otherwise it is empty.
  std::string without_inheritance();

  /// PDFium draws what it can of a broken stream, or nothing, and reports no error.
  bool has_broken_content(int page) const;
  bool has_broken_image(int page) const;

  /// Throws if qpdf could not read the file.
  QPDF& objects() const;

 private:
  template <typename Result, typename Read>
  Result read_page(int page, Result fallback, const Read& read) const;

  Bytes file_;  // qpdf reads it on demand.
  std::shared_ptr<QPDF> pdf_;
};

}  // namespace hushpage::pdf
