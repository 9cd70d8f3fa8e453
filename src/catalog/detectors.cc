#include "catalog/detectors.h"

#include <algorithm>
#include <set>

#include "base/observe.h"
#include "catalog/checkpoints.h"
#include "catalog/gpu_passes.h"

namespace hushpage {

void open_detector(const std::string& name, const std::string& advice, const Observer& observer,
                   const std::function<void(const std::filesystem::path&)>& load) {
  try {
    const std::filesystem::path folder = obtain_model(name, pii::detector_needs(), observer);
    announce(observer, {Stage::load});
    load(folder);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::model) throw;
    const std::string_view cause = error.what();
    fail(ErrorCode::model, model_context(name), ": ", cause, cause.ends_with('.') ? " " : ". ",
         advice);
  }
}

std::string advise_small_detector(const std::string& name) {
  const hub::Pin* small = hub::find_pin("bert-ner");
  return hub::find_pin(name) == small
             ? ""
             : concat("For a smaller one, pass --detector ", small->repository, ". ");
}

std::vector<std::unique_ptr<pii::Detector>> load_detectors(const std::vector<std::string>& names,
                                                           const pii::Policy& policy,
                                                           Compute compute,
                                                           const SharedModels& store,
                                                           const Observer& observer) {
  std::vector<std::unique_ptr<pii::Detector>> detectors;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    if (name == kNoDetector) continue;
    open_detector(name,
                  advise_small_detector(name) +
                      "For the rules alone, which miss most names, pass --detector none.",
                  observer, [&](const std::filesystem::path& folder) {
                    detectors.push_back(
                        pii::load_detector(folder, policy, settle_device(compute, folder), store));
                  });
  }
  if (!policy.questions().empty() &&
      std::ranges::none_of(detectors, &pii::Detector::takes_labels)) {
    fail(ErrorCode::usage, "further labels need a GLiNER2 detector; no other could look for them");
  }
  return detectors;
}

}  // namespace hushpage
