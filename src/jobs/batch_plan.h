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

using OnSubfolder = std::function<void(const std::filesystem::path&)>;
/// Takes an earlier run's results out of the files of a folder that is also the output folder.
using DropResults = std::function<void(std::vector<std::filesystem::path>&)>;

/// Expands folders, and drops repeated inputs.
std::vector<std::filesystem::path> expand_inputs(const std::vector<std::filesystem::path>& inputs,
                                                 const std::filesystem::path& output_folder,
                                                 const OnSubfolder& on_subfolder,
                                                 const DropResults& drop_results);

/// Gives each input of a conversion a name of its own.
std::vector<PlannedFile> plan_batch(const BatchOptions& options);

}  // namespace hushpage
