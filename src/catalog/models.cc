#include "hushpage/models.h"

#include <algorithm>

#include "base/fail.h"
#include "catalog/checkpoints.h"
#include "hub/cache.h"
#include "hub/resolve.h"
#include "models/store.h"
#include "pii/detectors/detector.h"
#include "readers/reader.h"

namespace hushpage {

namespace {

hub::Needs any_needs() {
  hub::Needs needs = reader_needs();
  for (const std::string& file : pii::detector_needs().files) {
    if (std::ranges::count(needs.files, file) == 0) needs.files.push_back(file);
  }
  needs.check = [](const std::filesystem::path& folder) {
    (pii::is_detector(folder) ? pii::detector_needs() : reader_needs()).check(folder);
  };
  return needs;
}

// Loading checks every tensor.
void load_any(const std::filesystem::path& folder) {
  if (!pii::is_detector(folder)) {
    load_reader(folder, 1);
  } else {
    pii::load_detector(folder, pii::Policy::load("default"), 1);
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
  return models;
}

std::filesystem::path pull_model(const std::string& name, const Observer& observer) {
  return with_context(model_context(name), [&] {
    std::filesystem::path folder = hub::resolve(name, any_needs(), hub::Fetch::refresh, observer);
    load_any(folder);
    return folder;
  });
}

Verification verify_model(const std::string& name) {
  return with_context(model_context(name), [&] {
    const hub::LocalCopy copy = hub::locate(name);
    Verification verification{copy.folder};
    for (const hub::RemoteFile& file : copy.expected) {
      if (!hub::has_content(copy.folder / file.name, file)) {
        fail(ErrorCode::model, copy.folder / file.name, " is missing or does not have the hash ",
             file.hash, ". Run: hushpage models pull ", name);
      }
      verification.hashed_files.push_back(file.name);
    }
    load_any(copy.folder);
    return verification;
  });
}

}  // namespace hushpage
