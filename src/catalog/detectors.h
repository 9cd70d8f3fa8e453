#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pii/detectors/detector.h"

namespace hushpage {

inline constexpr const char* kNoDetector = "none";

/// Calls `load` with a detector's files. A detector never changes silently: a failure ends with
/// `advice`, the option to use instead.
void open_detector(const std::string& name, const std::string& advice, const Observer& observer,
                   const std::function<void(const Checkpoint&)>& load);

/// Those that were asked for, each once. GLiNER2 joins the default if the policy has further
/// labels.
std::vector<std::string> detectors_for(const std::vector<std::string>& names,
                                       const pii::Policy& policy);

std::vector<std::unique_ptr<pii::Detector>> load_detectors(const std::vector<std::string>& names,
                                                           const pii::Policy& policy,
                                                           Compute compute,
                                                           const SharedModels& store,
                                                           const Observer& observer);

}  // namespace hushpage
