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

  /// Adds words, rules and unread ink to `evidence`, which comes with its size, and sets its frame.
  /// `letter` is in pixels. A known `text_angle` is not searched for.
  void read(const GreyImage& levelled, double letter, std::optional<double> text_angle,
            const Observer& observer, Evidence& evidence) const;

 private:
  struct Trial {
    std::string languages;
    double turn = 0;
    double confidence = 0;
  };

  const Tesseract& engine(const std::string& languages) const;
  std::vector<std::string> candidates() const;
  Trial best_trial(const Sheet& sheet, bool may_turn, const Observer& observer) const;
  Reading read_part(const Sheet& sheet, const Box& part, const std::string& languages,
                    Segmentation segmentation, const Observer& observer) const;
  void transcribe(const Sheet& sheet, std::string languages, const Observer& observer,
                  Evidence& evidence) const;

  std::string languages_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Tesseract> engines_;
};

}  // namespace hushpage::evidence
