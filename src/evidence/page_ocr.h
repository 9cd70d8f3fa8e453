#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "evidence/sheet_reader.h"

namespace hushpage::evidence {

/// The resolution at which a PDF is drawn for OCR.
inline constexpr double kOcrDpi = 300;
/// The smaller side of a typical letter.
inline constexpr double kLetterPerEm = 0.45;

/// Reads pixels, whichever way up they are. Threads may share one.
class PageOcr {
 public:
  /// Gives the engine that reads in place of Tesseract, but for Persian. It may give none.
  using Loader = std::function<std::shared_ptr<const ocr::Engine>(const Observer&)>;

  /// Such as "deu+eng"; empty to find each page's language among those installed.
  explicit PageOcr(std::string languages, Loader loader = {})
      : languages_(std::move(languages)), loader_(std::move(loader)) {}

  /// What need not be searched for.
  struct Known {
    std::optional<double> text_angle;
    bool is_left_to_right = false;
    double em = 0;           ///< Of the text layer, if the page has one.
    bool is_figure = false;  ///< Of a born-digital page, and so seldom worn.
  };

  /// Adds words, rules and unread ink to `evidence`, which comes with its size, and sets its frame.
  /// `letter` is in pixels.
  void read(const GreyImage& levelled, double letter, const Known& known, const Observer& observer,
            Evidence& evidence) const;

 private:
  const ocr::Engine& tesseract(const std::string& languages) const;
  std::vector<Recogniser> recognisers(const Known& known, const Observer& observer) const;

  std::string languages_;
  mutable Loader loader_;  // Empty once it has answered.
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const ocr::Engine> preferred_;
  mutable std::map<std::string, std::unique_ptr<ocr::Engine>> tesseracts_;
};

}  // namespace hushpage::evidence
