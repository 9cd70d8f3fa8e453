#pragma once

#include "evidence/transcription.h"
#include "evidence/turned_lines.h"

namespace hushpage::evidence {

/// An OCR engine, set to some languages.
struct Recogniser {
  const ocr::Engine* engine = nullptr;
  std::string languages;    ///< Empty for an engine that needs none.
  bool is_thorough = true;  ///< It also looks for worn print, and for lines in other directions.

  bool is_tesseract() const { return !languages.empty(); }
};

/// How sure it is of a few lines, as they are or upside down.
double try_lines(const Sheet& sheet, const Recogniser& recogniser, bool is_upside_down,
                 const Observer& observer);

/// Reads a level sheet: first whole, and then line by line where that left ink unread.
class SheetReader {
 public:
  SheetReader(Sheet sheet, Recogniser recogniser, const Observer& observer);

  /// The share of the letters' ink that the first reading is sure of.
  double share_read() const { return share_read_; }
  std::string text() const;
  const Recogniser& recogniser() const { return recogniser_; }
  const Sheet& sheet() const { return sheet_; }

  /// `other` gets the lines that seem to be in another script. See PageOcr::Known for `em`.
  void finish(const Recogniser& other, double em, Evidence& evidence) const;

 private:
  using Retouch = GreyImage (*)(const GreyImage&, double letter);

  Reading read_part(const Box& part, const Recogniser& by, ocr::Segmentation segmentation,
                    Retouch retouch = nullptr) const;
  void read_turned_lines();
  void read_upside_down_lines(const std::vector<Box>& unread);
  void take_turned(const TurnedLine& line, const Reading& reading);
  std::vector<Reading> read_again(const std::vector<Box>& marks, const Recogniser& other) const;

  Sheet sheet_;
  Recogniser recogniser_;
  const Observer* observer_;
  std::vector<PageWord> turned_words_;
  Reading whole_;
  double share_read_ = 0;
};

}  // namespace hushpage::evidence
