#include "catalog/checkpoints.h"

#include "base/atomic_file.h"
#include "base/fail.h"
#include "catalog/canaries.h"
#include "hub/settings.h"

namespace hushpage {

namespace fs = std::filesystem;

fs::path obtain_model(const std::string& name, const hub::Needs& needs, const Observer& observer) {
  fs::path folder = hub::resolve(name, needs, hub::Fetch::if_missing, observer);
  const hub::Pin* pin = hub::find_pin(name);
  if (pin == nullptr || pin->was_run) return folder;
  std::error_code ignored;
  const fs::path note =
      receipts_folder() / concat("sample-v1-", pin->name, "-", folder.filename().string());
  if (exists(note, ignored)) return folder;
  if (const ModelCheck check = check_sample(folder, Device::cpu, observer);
      check.result != CheckResult::passed) {
    fail(ErrorCode::model,
         "it failed the sample that it must read at its first use: ", check.problem,
         ". Please report this; to use it regardless, name its folder, ", folder);
  }
  try {
    create_directories(note.parent_path());
    write_file(note, "", IfExists::replace);
  } catch (const std::exception&) {
    // With a read-only cache, the sample is read at every start.
  }
  return folder;
}

fs::path receipts_folder() { return hub::Settings::from_environment().cache / "hushpage-receipts"; }

std::string model_context(const std::string& name) {
  return concat("cannot use the model \"", name, "\"");
}

}  // namespace hushpage
