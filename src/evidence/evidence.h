#pragma once

// What a page itself says that it reads. Lengths are in the page's units: points, or pixels.

#include <string>
#include <vector>

#include "base/geometry.h"
#include "image/text_layer.h"

namespace hushpage::evidence {

enum class Origin { text_layer, ocr };

struct Emphasis {
  bool is_bold = false, is_italic = false, is_struck = false;
  int link = kNoIndex;
  bool operator==(const Emphasis&) const = default;
};

/// A word's bytes from the end of the run before.
struct Run {
  std::size_t end = 0;
  Emphasis emphasis;
};

struct PageWord {
  std::string text;  ///< In logical order.
  /// Of its ink, on the page as displayed.
  Quad outline;
  /// In the frame: as wide as the word, and one em high whatever its letters.
  Box box;
  double size = 0;  ///< The em.
  Origin origin = Origin::text_layer;
  float confidence = 1;
  bool is_bold = false;
  /// The text without a raised footnote mark at its start or end; empty if it has none.
  std::string unmarked;
  /// It ends a line with a hyphen that it would have within a line too, as "cross-" has.
  bool owns_hyphen = false;
  bool is_drop_capital = false;  ///< The next word is the rest of it.

  // Only a text layer tells these.
  Typeface face;
  std::vector<Run> runs;
  int tag = kNoIndex;

  /// Whether it outweighs a model's reading.
  bool is_sound() const { return confidence >= 0.9F; }
  /// Whether it is worth having where nothing else was read.
  bool is_plausible() const { return confidence >= 0.6F; }
};

/// Ink that is neither a word nor a rule.
struct Blot {
  enum class Kind {
    text,         ///< It has the shape of a line of writing.
    picture,      ///< A drawing, a signature or a photograph.
    postal_code,  ///< Bars of several heights, which say where a letter goes.
  };
  Kind kind = Kind::text;
  Quad outline;
  Box box;  ///< In the frame.
};

/// Strokes of a pen, whether or not OCR made words of them.
struct Scrawl {
  Box box;                     ///< In the frame.
  bool is_flourished = false;  ///< Larger and looser than handwriting that is meant to be read.
};

/// Words of the text layer that the page does not show. Their text is not kept.
struct Hidden {
  Quad outline;
  bool is_boxed = false;  ///< Under a dark box.
};

struct Evidence {
  double width = 0, height = 0;  ///< As displayed.
  Frame frame;
  std::vector<PageWord> words;    ///< A word's id is its index.
  std::vector<Box> rules;         ///< In the frame.
  std::vector<Drawing> drawings;  ///< In the frame: a PDF's fills, shapes and images.
  std::vector<std::string> links;
  std::vector<Tag> tags;
  std::vector<Blot> unread;
  std::vector<Hidden> hidden;
  std::vector<Scrawl> scrawls;
  std::string ocr_engine;     ///< Empty if the page needed no OCR.
  std::string ocr_languages;  ///< Tesseract's.
  std::string ocr_problem;    ///< Why OCR could not run, if it could not.

  /// False for a word that is turned against the rest, such as a stamp in the margin.
  bool is_level(const PageWord& word) const {
    return angle_between(angle_of(word.outline), frame.angle) < 10;
  }
};

inline std::string text_of(const std::vector<PageWord>& words) {
  std::string text;
  for (const PageWord& word : words) text.append(word.text).append(" ");
  return text;
}

}  // namespace hushpage::evidence
