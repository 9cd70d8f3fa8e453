#pragma once

// Which files a batch reads, and what it calls their results.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "hushpage/batch.h"

namespace hushpage {

struct PlannedFile {
  std::filesystem::path input;
  std::string stem;  ///< Of its results; no other file of the batch has the same.
};

/// With its dot.
std::string_view extension_of(Format format);

/// Expands folders, drops repeated inputs, and gives each a name of its own.
std::vector<PlannedFile> plan_batch(const BatchOptions& options);

}  // namespace hushpage
