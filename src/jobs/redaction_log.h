#pragma once

#include <map>

#include "base/scratch_file.h"
#include "jobs/file_loop.h"

namespace hushpage {

/// A row of CSV for each removal, each withheld page or file, and each kind of hidden content that
/// went. It quotes no removed value, so it can go out with the results.
class RedactionLog {
 public:
  /// The Bates number of a file's page, counted from 1; empty if it has none.
  using BatesNumber = std::function<std::string(const JobFile&, int page)>;

  explicit RedactionLog(const pii::Policy& policy) : policy_(policy) {}

  /// The removals of one file come together.
  void add(const JobFile& file, const sources::Finding& finding, const std::string& reason,
           const sources::Edits::Place& place);
  void write(std::span<const JobFile> files, const BatesNumber& bates,
             sources::Result& result) const;

 private:
  const pii::Policy& policy_;
  ScratchFile rows_;  // Each is its page, a space, and the cells after the file's.
  std::map<const JobFile*, Range> places_;
};

}  // namespace hushpage
