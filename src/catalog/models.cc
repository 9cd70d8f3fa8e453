#include "hushpage/models.h"

#include <algorithm>

#include "base/fail.h"
#include "catalog/checkpoints.h"
#include "catalog/ocr_engines.h"
#include "hub/cache.h"
#include "hub/resolve.h"
#include "models/store.h"
#include "pii/detectors/detector.h"
#include "readers/reader.h"

namespace hushpage {

namespace {

void any_needs(const std::filesystem::path& folder, const hub::Obtain& obtain) {
  (holds_adapter(folder) || pii::is_detector(folder) ? pii::detector_needs : reader_needs)(folder,
                                                                                           obtain);
}

// Loading checks every tensor.
void load_any(const Checkpoint& checkpoint) {
  if (!pii::is_detector(checkpoint.folder)) {
    load_reader(checkpoint.folder, 1);
  } else {
    pii::load_detector(checkpoint, pii::Policy::load("default"), 1);
  }
}

}  // namespace

SharedModels share_models() { return std::make_shared<ModelStore>(); }

std::vector<ModelInfo> list_models() {
  std::vector<ModelInfo> models;
  for (const hub::Pin& pin : hub::pins()) {
    models.push_back(
        {pin.name, pin.repository, pin.licence, pin.size(), hub::find_cached(pin).value_or("")});
  }
  models.push_back(
      {kPpOcr, kPpOcrRepositories[1], "Apache-2.0", 0, find_pulled_ppocr().value_or("")});
  return models;
}

std::filesystem::path pull_model(const std::string& name, const Observer& observer) {
  return with_context(model_context(name), [&] {
    if (name == kPpOcr) return pull_ppocr(observer);
    const Checkpoint checkpoint = checkpoint_named(name, [&](const std::string& part) {
      return hub::resolve(part, any_needs, hub::Fetch::refresh, observer);
    });
    load_any(checkpoint);
    return checkpoint.own_folder;
  });
}

Verification verify_model(const std::string& name) {
  if (name == kPpOcr)
    fail(ErrorCode::usage,
         "ppocr has no receipt. To check its files, run: hushpage models pull ppocr");
  return with_context(model_context(name), [&] {
    Verification verification;
    const Checkpoint checkpoint = checkpoint_named(name, [&](const std::string& part) {
      const hub::LocalCopy copy = hub::locate(part);
      for (const hub::RemoteFile& file : copy.expected) {
        if (!hub::has_content(copy.folder / file.name, file)) {
          fail(ErrorCode::model, copy.folder / file.name, " is missing or does not have the hash ",
               file.hash, ". Run: hushpage models pull ", name);
        }
        verification.hashed_files.push_back(file.name);
      }
      return copy.folder;
    });
    verification.folder = checkpoint.own_folder;
    load_any(checkpoint);
    return verification;
  });
}

}  // namespace hushpage
