#include "catalog/detectors.h"

#include <algorithm>
#include <set>

#include "base/observe.h"
#include "catalog/checkpoints.h"
#include "catalog/gpu_passes.h"

namespace hushpage {
namespace {

std::string advice_on(const std::string& name, const pii::Policy& policy) {
  if (name == kDefaultExtractor && !policy.questions().empty())
    return "Only GLiNER2 finds further labels, so leave those out to go on without it.";
  return concat(name == kDefaultDetector
                    ? ""
                    : concat("For the default, pass --detector ", kDefaultDetector, ". "),
                "For the rules alone, which miss most names, pass --detector none.");
}

}  // namespace

void open_detector(const std::string& name, const std::string& advice, const Observer& observer,
                   const std::function<void(const Checkpoint&)>& load) {
  try {
    const Checkpoint checkpoint = obtain_model(name, pii::detector_needs, observer);
    announce(observer, {Stage::load});
    load(checkpoint);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::model) throw;
    const std::string_view cause = error.what();
    fail(ErrorCode::model, model_context(name), ": ", cause, cause.ends_with('.') ? " " : ". ",
         advice);
  }
}

std::vector<std::string> detectors_for(const std::vector<std::string>& names,
                                       const pii::Policy& policy) {
  std::set<std::string> all(names.begin(), names.end());
  if (!policy.questions().empty() && all == std::set<std::string>{kDefaultDetector})
    all.insert(kDefaultExtractor);
  all.erase(kNoDetector);
  return {all.begin(), all.end()};
}

std::vector<std::unique_ptr<pii::Detector>> load_detectors(const std::vector<std::string>& names,
                                                           const pii::Policy& policy,
                                                           Compute compute,
                                                           const SharedModels& store,
                                                           const Observer& observer) {
  std::vector<std::unique_ptr<pii::Detector>> detectors;
  for (const std::string& name : detectors_for(names, policy)) {
    open_detector(name, advice_on(name, policy), observer, [&](const Checkpoint& checkpoint) {
      detectors.push_back(pii::load_detector(checkpoint, policy,
                                             settle_device(compute, checkpoint.own_folder), store));
    });
  }
  if (!policy.questions().empty() &&
      std::ranges::none_of(detectors, &pii::Detector::takes_labels)) {
    fail(ErrorCode::usage, "further labels need a GLiNER2 detector; no other could look for them");
  }
  return detectors;
}

}  // namespace hushpage
