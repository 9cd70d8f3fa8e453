#pragma once

// Tesseract's words, held against the ink that they claim to stand for.

#include <span>

#include "evidence/sheet.h"
#include "evidence/tesseract.h"

namespace hushpage::evidence {

/// The mean over their characters; 0 of none.
double confidence_of(std::span<const RecognisedWord> words);

class Transcription {
 public:
  explicit Transcription(const Sheet& sheet) : sheet_(sheet), unread_(sheet.ink.marks) {}

  /// Keeps the believable ones, and gives them their marks. `to_sheet` places them. A line's
  /// words are believed from a mean of `least_confidence`.
  void add(const std::vector<RecognisedWord>& words, const Affine& to_sheet,
           double least_confidence);

  const std::vector<PageWord>& words() const { return words_; }
  /// The marks that belong to no word.
  const std::vector<Box>& unread() const { return unread_; }

 private:
  const Sheet& sheet_;
  std::vector<Box> unread_;
  std::vector<PageWord> words_;
};

}  // namespace hushpage::evidence
