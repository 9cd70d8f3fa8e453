#pragma once

#include "evidence/layer_words.h"
#include "evidence/page_ocr.h"

namespace hushpage::evidence {

struct BornDigitalPage {
  PageSource& source;
  int index;
  const PageImage& image;
  const LayerWords& layer;
  const PageOcr& ocr;
  const Observer& observer;
};

/// Reads the pictures that look like writing, and the layer's doubtful words. What turns out to be
/// text leaves `drawings`, which are in the frame.
void read_pictures(const BornDigitalPage& page, std::vector<Drawing>& drawings, Evidence& evidence);

}  // namespace hushpage::evidence
