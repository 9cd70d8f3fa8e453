#pragma once

// The two readings of a run's files. A name on the last page must also go from the first, so every
// file is searched, and what was found is remembered, before any is decided.

#include <functional>

#include "base/hash_table.h"
#include "base/scratch_file.h"
#include "pii/finder.h"
#include "pii/recognizers/garbled.h"
#include "sources/source.h"

namespace hushpage {

/// Its memory grows with the number of distinct values, and not with the files' length.
class Search {
 public:
  /// Where the first reading of a source has left its claims.
  using Notes = Range;
  /// Both are optional, and see all that a source has.
  struct Watcher {
    std::function<void(std::string_view text)> on_text;
    std::function<void(pii::TypeId, std::string_view value, std::string_view surroundings)>
        on_value;
  };
  using OnDecision = std::function<void(const sources::Part&, sources::Decision)>;

  Search(const pii::Finder& finder, pii::Memory memory, int threads, const Observer& observer)
      : finder_(finder),
        memory_(std::move(memory)),
        is_threaded_(threads != 1),
        observer_(observer) {
    finder.introduce_kept_people(memory_);
  }

  const pii::Finder& finder() const { return finder_; }
  pii::Memory& memory() { return memory_; }
  const Observer& observer() const { return observer_; }

  /// The first reading.
  Notes search(sources::Source& source, const Watcher& watcher = {});
  /// The second. Refuses a source that has changed since the first.
  void decide(const sources::Source& source, Notes notes, const OnDecision& use) const;
  /// The same, into a writer.
  sources::Coverage write(const sources::Source& source, Notes notes,
                          sources::Writer& writer) const;

  /// Whether a source that has been decided names a kept person, or may do so.
  bool has_met_kept_person() const { return has_met_kept_person_; }

  /// The run's values in a short text of no file, such as a file's name, and what it surely shows
  /// by itself.
  std::vector<pii::Finding> find_in_name(const std::string& name) const;

 private:
  void add_misread_names(const sources::Part& part, sources::Decision& decision) const;

  const pii::Finder& finder_;
  pii::Memory memory_;
  bool is_threaded_;
  const Observer& observer_;
  mutable bool has_met_kept_person_ = false;
  pii::NameSpellings names_;
  HashTable<bool> full_names_;
  ScratchFile notes_;  // Places and types, but no text.
};

}  // namespace hushpage
