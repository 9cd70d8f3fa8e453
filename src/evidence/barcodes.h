#pragma once

#include "evidence/evidence.h"
#include "image/page_source.h"

namespace hushpage::evidence {

struct Barcode {
  Quad outline;          ///< On the page as displayed.
  std::string skeleton;  ///< Of its content. Empty if it is too damaged to decode.
};

struct Barcodes {
  std::vector<Barcode> found;
  bool is_complete = true;  ///< False if the search for some kind failed.
};

/// Bar and matrix codes of every kind that zxing knows. `page` is page `index` of `source`.
Barcodes find_barcodes(PageSource& source, int index, const PageImage& page,
                       const Evidence& evidence);

}  // namespace hushpage::evidence
