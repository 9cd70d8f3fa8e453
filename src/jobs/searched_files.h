#pragma once

// What `scan` and `redact` share: a batch's files, opened as sources and searched with one memory.

#include "hushpage/redact.h"
#include "jobs/file_loop.h"
#include "jobs/redactor_engine.h"
#include "jobs/search.h"

namespace hushpage {

JobFiles files_of(const TextBatch& batch);

class SearchedFiles {
 public:
  /// Opens the files of a loop that has been planned. The detectors are loaded only if one opens,
  /// so that a wrong name or password costs no download.
  SearchedFiles(FileLoop& loop, const TextBatch& batch, RedactorEngine& engine,
                const Observer& observer);

  /// The first reading of all. A skipped file takes part, since its names must go from the others.
  void search_all(const Search::Watcher& watcher = {});

  Search& search() { return *search_; }
  const sources::Source& source_of(const JobFile& file) const { return *sources_[index_of(file)]; }
  Search::Notes notes_of(const JobFile& file) const { return notes_[index_of(file)]; }
  bool has_searched() const { return has_searched_; }

 private:
  std::size_t index_of(const JobFile& file) const { return &file - loop_.files().data(); }

  FileLoop& loop_;
  sources::Context context_;
  std::vector<std::unique_ptr<sources::Source>> sources_;
  std::vector<Search::Notes> notes_;
  std::optional<Search> search_;
  bool has_searched_ = false;
};

/// Adds what a writer has seen to a file's outcome.
void add_coverage(const sources::Coverage& coverage, FileOutcome& outcome);

}  // namespace hushpage
