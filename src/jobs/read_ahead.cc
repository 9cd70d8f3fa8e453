#include "jobs/read_ahead.h"

#include <future>

namespace hushpage {
namespace {

// Of as many as make a few seconds' work, so that results keep coming. Gives their number.
std::size_t detect_some(std::span<ReadPiece> pieces, const pii::Finder& finder,
                        const Observer& observer) {
  constexpr std::size_t kBytes = 8 << 10;
  constexpr std::size_t kMostPieces = 64;
  std::vector<const Passage*> passages;
  for (std::size_t bytes = 0;
       bytes < kBytes && passages.size() < std::min(pieces.size(), kMostPieces);
       bytes += passages.back()->text.size())
    passages.push_back(&pieces[passages.size()].piece.passage);
  std::vector<pii::Detections> found = finder.detect(passages, observer);
  for (std::size_t i = 0; i < found.size(); ++i) pieces[i].detections = std::move(found[i]);
  return found.size();
}

}  // namespace

void for_each_piece(const sources::TextFile& file, const pii::Finder& finder, bool is_threaded,
                    const Observer* detecting, const std::function<void(const ReadPiece&)>& use) {
  constexpr std::size_t kBatchBytes = std::size_t{128} << 10;
  constexpr std::size_t kBatchPieces = 1024;
  const auto reader = file.pieces();
  // False at the end of the file.
  const auto fill = [&](std::vector<ReadPiece>& batch) {
    batch.clear();
    for (std::size_t bytes = 0; bytes < kBatchBytes && batch.size() < kBatchPieces;) {
      ReadPiece next;
      if (!reader->read(next.piece)) return false;
      next.tokens = finder.tokenize(next.piece.passage);
      next.bytes_read = reader->bytes_read();
      bytes += next.piece.raw.size();
      batch.push_back(std::move(next));
    }
    return true;
  };
  std::vector<ReadPiece> current;
  std::vector<ReadPiece> coming;
  for (bool has_more = fill(current); !current.empty(); std::swap(current, coming)) {
    // Its destructor waits, so an error in `use` leaves no thread behind.
    std::future<bool> filled;
    if (has_more)
      filled = std::async(is_threaded ? std::launch::async : std::launch::deferred, fill,
                          std::ref(coming));
    for (std::size_t i = 0, detected = 0; i < current.size(); ++i) {
      if (i == detected && detecting != nullptr && finder.has_detectors())
        detected += detect_some(std::span(current).subspan(i), finder, *detecting);
      use(current[i]);
    }
    if (!has_more) return;
    has_more = filled.get();
  }
}

}  // namespace hushpage
