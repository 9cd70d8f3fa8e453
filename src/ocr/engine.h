#pragma once

#include <vector>

#include "hushpage/progress.h"
#include "hushpage/transcript.h"
#include "image/image.h"

namespace hushpage::ocr {

/// Its box is in pixels.
struct RecognisedWord : Word {
  double baseline = 0;
  bool starts_line = false;
};

/// What an image shows.
enum class Segmentation {
  page,
  block,  ///< Lines, one below the other.
  line,
};

/// Reads level, dark print on white. Threads may share one.
class Engine {
 public:
  virtual ~Engine() = default;

  /// As reports have it.
  virtual const char* name() const = 0;
  /// The words of a line are together, in logical order. `letter` is the smaller side of a typical
  /// letter, in pixels.
  virtual std::vector<RecognisedWord> read(const GreyImage& image, Segmentation segmentation,
                                           double letter, const Observer& observer) const = 0;
};

}  // namespace hushpage::ocr
