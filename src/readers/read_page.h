#pragma once

#include "document/document.h"
#include "evidence/barcodes.h"
#include "evidence/evidence.h"
#include "image/page_source.h"

namespace hushpage {

struct ReadPage {
  Page page;
  PageImage image;              ///< As displayed.
  evidence::Evidence evidence;  ///< Empty if the page was not checked.
  // Looked for only where a page is searched for personal data.
  evidence::Barcodes barcodes;
  std::vector<Quad> faces;
};

}  // namespace hushpage
