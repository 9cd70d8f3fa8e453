#pragma once

#include "document/document.h"
#include "evidence/evidence.h"
#include "image/page_source.h"

namespace hushpage {

struct ReadPage {
  Page page;
  PageImage image;              ///< As displayed.
  evidence::Evidence evidence;  ///< Empty if the page was not checked.
};

}  // namespace hushpage
