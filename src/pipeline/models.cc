#include "hushpage/models.h"

#include "hub/cache.h"
#include "hub/resolve.h"
#include "pipeline/names.h"
#include "readers/reader.h"

namespace hushpage {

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
    std::filesystem::path folder =
        hub::resolve(name, reader_needs(), hub::Fetch::refresh, observer);
    load_reader(folder, 1);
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
    load_reader(copy.folder, 1);
    return verification;
  });
}

}  // namespace hushpage
