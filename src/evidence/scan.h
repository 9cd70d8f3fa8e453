#pragma once

#include "evidence/page_ocr.h"

namespace hushpage::evidence {

/// Reads a scan or a photo by OCR, as PageOcr::read does. Of a photo, it reads the sheet or card.
void read_scan(const Image& pixels, const PageOcr& ocr, const PageOcr::Known& known,
               const Observer& observer, Evidence& evidence);

/// The size of its letters, in pixels. With no marks to tell, it is `otherwise` if that is not 0.
double letter_on(const GreyImage& levelled, double otherwise);

}  // namespace hushpage::evidence
