#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "pii/detectors/detector.h"

namespace hushpage {

inline constexpr const char* kNoDetector = "none";

/// Calls `load` with a detector's folder. A detector never changes silently: a failure ends with
/// `advice`, the option to use instead.
void open_detector(const std::string& name, const std::string& advice, const Observer& observer,
                   const std::function<void(const std::filesystem::path&)>& load);

/// The option that names the small detector, unless `name` is that one.
std::string advise_small_detector(const std::string& name);

std::vector<std::unique_ptr<pii::Detector>> load_detectors(const std::vector<std::string>& names,
                                                           const pii::Policy& policy,
                                                           Compute compute,
                                                           const SharedModels& store,
                                                           const Observer& observer);

}  // namespace hushpage
