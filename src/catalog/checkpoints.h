#pragma once

// From a model's name to its files.

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "checkpoint/checkpoint.h"
#include "hub/resolve.h"

namespace hushpage {

/// The files of models/hushpage-pii, which the build puts into the library.
const std::map<std::string_view, std::string_view>& built_in_adapter();

/// `folder_of` finds the folder of this name and, if that holds an adapter, of its base.
Checkpoint checkpoint_named(
    const std::string& name,
    const std::function<std::filesystem::path(const std::string&)>& folder_of);

/// A checkpoint for use. One that we have pinned but never run must first read the sample.
Checkpoint obtain_model(const std::string& name, const hub::Needs& needs, const Observer& observer);

/// One that is there already. Uses no network.
Checkpoint locate_model(const std::string& name);

/// The SHA-256 of each file of weights, by its name.
std::map<std::string, std::string> hash_weights(const Checkpoint& checkpoint);

/// Where receipts and notes of first uses are kept.
std::filesystem::path receipts_folder();
std::filesystem::path packed_weights_folder();

/// What an error about a model begins with.
std::string model_context(const std::string& name);

}  // namespace hushpage
