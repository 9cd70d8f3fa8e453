#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "hushpage/progress.h"
#include "hushpage/transcript.h"
#include "image/image.h"

namespace hushpage {

/// Lines of words, each in logical order.
using Paragraph = std::vector<std::vector<Word>>;

struct RecognisedWord : Word {
  double baseline = 0;
  bool starts_line = false, starts_paragraph = false;
};

enum class Segmentation { page, line };

/// The system's Tesseract, loaded at run time. Threads may share one, and take turns.
class Tesseract {
 public:
  /// Such as "fas+eng"; empty for English, with Persian if that is installed.
  explicit Tesseract(const std::string& languages);

  /// In reading order. Boxes are in pixels.
  std::vector<Paragraph> read(const Image& image, const Observer& observer) const;
  /// Of dark marks on white.
  std::vector<RecognisedWord> read(const GreyImage& image, Segmentation segmentation,
                                   const Observer& observer) const;

  static const std::set<std::string>& installed_languages();
  /// Loads the library, or throws.
  static std::string library_file();

 private:
  class Engine;
  std::shared_ptr<Engine> engine_;
};

}  // namespace hushpage
