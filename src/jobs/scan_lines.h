#pragma once

#include "jobs/text_batch.h"
#include "jobs/text_search.h"

namespace hushpage {

/// Writes {"findings": [...]} for a file, or for each of its records.
void write_findings(const sources::TextFile& file, TextSearch search, const pii::Policy& policy,
                    bool names_file, const Write& write, TextOutcome& outcome);

/// Counts the records that lack the fields asked for, so that they are not taken to be clean.
class MissingFields {
 public:
  void note(const sources::Piece& piece) {
    has_values_ = has_values_ || !piece.values.empty();
    if (piece.ends_record) count_ += std::exchange(has_values_, false) ? 0 : 1;
  }
  void report(const sources::TextFile& file, TextOutcome& outcome) const;

 private:
  bool has_values_ = false;
  std::uint64_t count_ = 0;
};

}  // namespace hushpage
