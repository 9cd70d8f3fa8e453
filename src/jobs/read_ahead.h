#pragma once

#include <functional>

#include "pii/finder.h"
#include "sources/text/text_file.h"

namespace hushpage {

struct ReadPiece {
  sources::Piece piece;
  std::optional<pii::Tokens> tokens;
  std::uint64_t bytes_read = 0;
  pii::Detections detections;
};

/// Calls `use` with each piece in turn, on this thread. Parsing and tokenizing are two fifths of
/// the rules' time, so with `is_threaded` another thread does them a batch ahead. With a
/// `detecting` observer, each piece comes with its detections.
void for_each_piece(const sources::TextFile& file, const pii::Finder& finder, bool is_threaded,
                    const Observer* detecting, const std::function<void(const ReadPiece&)>& use);

}  // namespace hushpage
