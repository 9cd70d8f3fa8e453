#pragma once

#include <map>

#include "jobs/file_loop.h"
#include "pdf/write/writer.h"

namespace hushpage {

/// One PDF of a run's redacted pages, with a bookmark for each file and a Bates number on each
/// page. It is made of the pages as they were written, and no result is read for it.
class Bundle {
 public:
  /// `first_number` ends in digits, as "HR-000001" does.
  Bundle(sources::Result& result, const std::string& first_number, bool is_archival);

  /// A file's pages come together, and wait until it has been verified and delivered.
  void hold(const JobFile& file, const pdf::NewPage& page);
  /// Adds its pages or, if it has none, a slip.
  void add(const JobFile& file);
  void finish() { writer_.finish(); }

  /// Of a file's page, counted from 1.
  std::string number_of(const JobFile& file, int page) const;

 private:
  void add_page(pdf::NewPage page);
  std::string number_at(std::uint64_t index) const;

  pdf::Writer writer_;
  std::string prefix_, digits_;
  ScratchFile waiting_;
  std::map<const JobFile*, std::vector<Range>> held_;
  std::map<const JobFile*, std::uint64_t> first_pages_;
  std::uint64_t pages_ = 0;
};

}  // namespace hushpage
