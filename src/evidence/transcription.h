#pragma once

// OCR's words, held against the ink that they claim to stand for.

#include <span>

#include "evidence/sheet.h"
#include "ocr/engine.h"

namespace hushpage::evidence {

using ocr::RecognisedWord;

/// A mean in which a short word counts less; 0 of none.
double confidence_of(std::span<const RecognisedWord> words);

struct Reading {
  std::vector<RecognisedWord> words;
  Affine to_sheet;
};

/// The least confidence that is believed.
struct MinConfidence {
  double of_line = 0, of_word = 0;
};

class Transcription {
 public:
  explicit Transcription(const Sheet& sheet) : sheet_(sheet), unread_(sheet.ink.marks) {}

  /// Keeps the believable words whose ink is still unread, and gives them their marks.
  void add(const Reading& reading, MinConfidence least);

  /// With those that are printed heavier than the rest marked as bold.
  std::vector<PageWord> words() const;
  /// The marks that belong to no word.
  const std::vector<Box>& unread() const { return unread_; }

 private:
  bool is_read(const Box& ink) const;
  void keep(const RecognisedWord& word, const Box& ink, const Box& band);

  const Sheet& sheet_;
  std::vector<Box> unread_;
  std::vector<PageWord> words_;
  std::vector<double> strokes_;  // Each word's, in ems.
};

}  // namespace hushpage::evidence
