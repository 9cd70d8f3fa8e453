#pragma once

// The two readings of text files, in memory that does not grow with their length.

#include <functional>
#include <vector>

#include "base/scratch_file.h"
#include "pii/finder.h"
#include "sources/text/text_file.h"

namespace hushpage {

class TextSearch {
 public:
  using OnPiece = std::function<void(const sources::Piece&)>;
  using OnFindings = std::function<void(const sources::Piece&, const std::vector<pii::Finding>&)>;
  /// What the first reading of a file left for the second.
  using Notes = Range;

  TextSearch(const pii::Finder& finder, int threads, const Observer& observer)
      : finder_(finder), is_threaded_(threads != 1), observer_(observer) {}

  const pii::Finder& finder() const { return finder_; }
  pii::Memory& memory() { return memory_; }

  Notes search(const sources::TextFile& file, const OnPiece& on_piece = {});
  /// Refuses a file that has changed since.
  void settle(const sources::TextFile& file, Notes notes, const OnFindings& on_findings) const;

  /// Both readings, of each record alone.
  void judge_records(const sources::TextFile& file, const OnFindings& on_findings) const;

 private:
  const pii::Finder& finder_;
  bool is_threaded_;
  const Observer& observer_;
  pii::Memory memory_;
  ScratchFile notes_;  // Places and types, but no text.
};

/// The findings of a file's pieces, in code points of the file or of the record's line.
class FileOffsets {
 public:
  /// A file's byte order mark is no part of its text, but a string's is.
  enum class Mark { skipped, counted };
  FileOffsets(const pii::Policy& policy, Mark mark)
      : policy_(policy), skips_mark_(mark == Mark::skipped) {}
  std::vector<Finding> place(const sources::Piece& piece,
                             const std::vector<pii::Finding>& findings);

 private:
  const pii::Policy& policy_;
  bool skips_mark_;
  std::size_t body_start_ = 0, covered_ = 0;
};

}  // namespace hushpage
