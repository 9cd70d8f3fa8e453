#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hushpage/document.h"
#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// In the pixels of the image as displayed, or the points of a PDF's page, from the top left.
struct Word {
  std::string text;
  double left = 0, top = 0, right = 0, bottom = 0;
  float confidence = 0;  ///< From 0 to 1.
};

struct Transcript {
  PageReport page;  ///< Its status says why the reader stopped.
  std::string text;
  std::vector<std::int32_t> tokens;  ///< From a neural reader, with the end token.
  std::string bucket;                ///< Such as "1024x128", if one was used.
  std::vector<Word> words;           ///< From OCR.
  std::string ocr_engine;            ///< "tesseract" or "ppocr", if one of them read it.
};

}  // namespace hushpage
