#pragma once

// Names for redacted results that hold none of the values found.

#include <filesystem>
#include <map>
#include <string>

#include "jobs/file_loop.h"
#include "jobs/search.h"

namespace hushpage {

/// With the type in place of each value: "complaint_by_PERSON".
std::string safe_name(const std::string& name, const Search& search);

/// Renames the results whose names or folders hold a value. A changed name gets a tag, which tells
/// it from its like. A count would not do: it would move to another input when one is added, and
/// `--skip-existing` would then take one input's result for another's.
class SafeNames {
 public:
  SafeNames(FileLoop& loop, const Search& search) : loop_(loop), search_(search) {}

  void rename(JobFile& file);
  /// After `rename`, for a file that is withheld: its title would tell what it is about.
  void drop_title(JobFile& file);

 private:
  std::filesystem::path safe_folder(const std::filesystem::path& input_folder,
                                    const std::filesystem::path& mirrored);

  FileLoop& loop_;
  const Search& search_;
  std::map<std::filesystem::path, std::string> folder_names_;  // By the input's folder.
};

}  // namespace hushpage
