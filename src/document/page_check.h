#pragma once

// What checking a page against its own evidence found. Boxes are like a block's.

#include <string>
#include <vector>

#include "base/geometry.h"
#include "hushpage/document.h"

namespace hushpage {

struct Correction {
  enum class Kind {
    changed,   ///< The page says something else than the reader did.
    added,     ///< Words were missing within a block.
    removed,   ///< Nothing on the page says it.
    restored,  ///< A whole block was missing.
    table_reread,
    table_rebuilt,
    page_replaced,
  };
  Kind kind = Kind::changed;
  Box box;
  std::string before, after;
};

struct Area {
  enum class Kind { writing, picture, invisible_text, covered_text };
  Kind kind = Kind::writing;
  Box box;
};

/// Who read a block, and why.
struct BlockReading {
  std::string kind, reader, reason;
  Box box;
};

struct PageCheck {
  std::string reader;
  PageStatus stop = PageStatus::complete;  ///< How the reader itself ended.
  bool is_checked = false;
  std::size_t layer_words = 0, ocr_words = 0;
  std::string ocr_engine, ocr_languages;
  double angle = 0;  ///< At which the text runs, clockwise.
  int extra_passes = 0;
  std::vector<Correction> corrections;
  std::vector<Area> unread, hidden;
  std::vector<BlockReading> blocks;
};

}  // namespace hushpage
