#pragma once

#include <deque>

#include "base/digest.h"
#include "redaction/restore.h"

namespace hushpage::redaction {

/// Restores a text of UTF-8 as it comes. Its parts give what the whole would, however it is cut.
///
/// It holds back what may be the start of a placeholder or a stand-in. A result that comes back
/// unchanged gets its exact original, such as "Velt" where any other text gets "Nuria Velt". So
/// while the text may still be such a result, it also holds back from where the two differ.
class StreamRestorer {
 public:
  /// They must outlive it, or last until the next `use`.
  explicit StreamRestorer(const Originals& originals) { use(originals); }
  /// Of a ledger that has grown.
  void use(const Originals& originals);

  /// Both give what has become certain.
  std::string add(std::string_view part);
  std::string finish();

  const Restoration& restoration() const { return done_; }

 private:
  void note_opening(std::string_view part);
  void drop_unlike_results();
  void find_edits(bool is_whole);
  std::size_t first_difference(const Ledger::Original& result) const;
  std::string release(std::size_t end);

  const Originals* originals_ = nullptr;
  std::vector<const Ledger::Original*> like_results_;
  Digest digest_;
  TextStarts starts_;
  enum class Opening { spaces, brackets, json, prose } opening_ = Opening::spaces;

  // Places count from the start of the whole text.
  std::string held_;
  std::size_t held_start_ = 0, released_ = 0, searched_ = 0;
  std::deque<sources::Edit> edits_;  // Between released_ and searched_.
  Restoration done_;
};

}  // namespace hushpage::redaction
