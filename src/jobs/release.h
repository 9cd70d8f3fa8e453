#pragma once

#include "hushpage/redact.h"
#include "jobs/bundle.h"
#include "jobs/redaction_log.h"

namespace hushpage {

/// What goes out with a redaction's results: the log, the bundle, and slips for what is withheld.
class Release {
 public:
  /// Refuses what could not work, before any file is read.
  Release(const TextBatch& batch, FileLoop& loop, const pii::Policy& policy);

  /// Those of the options and of the file's review. If one is for the whole file, its result is
  /// planned anew, as a slip.
  void plan(JobFile& file, const sources::Source& source);
  bool is_withheld(const JobFile& file) const;
  /// In place of the result of a withheld file.
  sources::Coverage write_slip(const JobFile& file, const sources::Source& source,
                               const sources::Edits& edits, sources::Result& result) const;

  /// For a file's writers. A `draft` is not logged or bundled.
  void prepare(const JobFile& file, bool is_draft, sources::Edits& edits);
  /// After a file has been delivered.
  void end_file(const JobFile& file);
  void finish();

 private:
  std::unique_ptr<sources::Result> open(const std::filesystem::path& path) const;
  void deliver(const std::filesystem::path& path, sources::Result& result) const;
  const sources::Withheld* whole_of(const JobFile& file) const;

  const TextBatch& batch_;
  FileLoop& loop_;
  const pii::Policy& policy_;
  std::map<const JobFile*, std::vector<const Withholding*>> asked_;
  std::map<const JobFile*, std::vector<sources::Withheld>> withheld_;
  RedactionLog log_;
  std::unique_ptr<sources::Result> bundle_file_;
  std::optional<Bundle> bundle_;
};

}  // namespace hushpage
