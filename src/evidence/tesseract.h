#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hushpage/ocr.h"
#include "image/image.h"

namespace hushpage {

/// Lines of words, each in logical order.
using Paragraph = std::vector<std::vector<Word>>;

/// The system's Tesseract, loaded at run time. Threads may share one, and take turns.
class Tesseract {
 public:
  /// Such as "fas+eng"; empty for English, with Persian if that is installed.
  explicit Tesseract(const std::string& languages);

  /// In reading order. Boxes are in pixels.
  std::vector<Paragraph> read(const Image& image, const Observer& observer) const;

 private:
  class Engine;
  std::shared_ptr<Engine> engine_;
};

}  // namespace hushpage
