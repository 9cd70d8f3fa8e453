#pragma once

#include <map>

#include "base/scratch_file.h"
#include "jobs/file_loop.h"
#include "text/json_writer.h"

namespace hushpage {

/// What a redaction removed, where and why, as JSON that holds no personal data.
class RedactionReport {
 public:
  explicit RedactionReport(const pii::Policy& policy) : policy_(policy) {}

  /// The removals of one file come together.
  void add_removal(const JobFile& file, const sources::Finding& finding,
                   const sources::Edits::Place& place);
  void end_file(const JobFile& file, sources::Coverage coverage);

  /// `models` are those that ran.
  void write(std::span<const JobFile> files, const std::vector<std::string>& models,
             sources::Result& result) const;

 private:
  struct Entry {
    Range removals;  // In removals_.
    std::map<std::string, std::uint64_t> counts;
    sources::Coverage coverage;
  };
  void write_details(const JobFile& file, JsonWriter& json) const;

  const pii::Policy& policy_;
  std::map<const JobFile*, Entry> entries_;
  ScratchFile removals_;  // A line of JSON for each, since a file may have millions.
};

}  // namespace hushpage
