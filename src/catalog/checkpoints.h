#pragma once

// From a model's name to its folder.

#include <filesystem>
#include <string>

#include "hub/resolve.h"

namespace hushpage {

/// A checkpoint's folder, for use. One that we have pinned but never run must first read the
/// sample.
std::filesystem::path obtain_model(const std::string& name, const hub::Needs& needs,
                                   const Observer& observer);

/// Where receipts and notes of first uses are kept.
std::filesystem::path receipts_folder();

/// What an error about a model begins with.
std::string model_context(const std::string& name);

}  // namespace hushpage
