#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "evidence/transcription.h"

namespace hushpage::evidence {

/// Reads pixels with Tesseract, whichever way up they are. Threads may share one.
class PageOcr {
 public:
  /// Such as "deu+eng"; empty to find each page's language among those installed.
  explicit PageOcr(std::string languages) : languages_(std::move(languages)) {}

  /// What need not be searched for.
  struct Known {
    std::optional<double> text_angle;
    bool is_left_to_right = false;
  };

  /// Adds words, rules and unread ink to `evidence`, which comes with its size, and sets its frame.
  /// `letter` is in pixels.
  void read(const GreyImage& levelled, double letter, const Known& known, const Observer& observer,
            Evidence& evidence) const;

 private:
  struct Trial {
    std::string languages;
    double turn = 0;
    double confidence = 0;
  };

  const Tesseract& engine(const std::string& languages) const;
  std::vector<std::string> candidates(const Known& known) const;
  Trial best_trial(const Sheet& sheet, const Known& known, const Observer& observer) const;
  Reading read_part(const Sheet& sheet, const Box& part, const std::string& languages,
                    Segmentation segmentation, const Observer& observer) const;
  void transcribe(const Sheet& sheet, std::string languages, const Known& known,
                  const Observer& observer, Evidence& evidence) const;

  std::string languages_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Tesseract> engines_;
};

}  // namespace hushpage::evidence
