#include "catalog/checkpoints.h"

#include "base/atomic_file.h"
#include "base/digest.h"
#include "base/fail.h"
#include "catalog/canaries.h"
#include "hub/settings.h"
#include "nn/lora.h"
#include "text/unicode.h"

namespace hushpage {

namespace fs = std::filesystem;

namespace {

std::string base_of(const Checkpoint& checkpoint) {
  const Config settings = checkpoint.config(kAdapterConfigFile);
  std::string name = settings["base_model_name_or_path"].text();
  std::error_code ignored;
  if (!settings["revision"] || fs::is_directory(name, ignored)) return name;
  const std::string revision = settings["revision"].text();
  const hub::Pin* pin = hub::find_pin(name);
  return pin != nullptr && pin->revision == revision ? name : concat(name, "@", revision);
}

}  // namespace

Checkpoint checkpoint_named(const std::string& name,
                            const std::function<fs::path(const std::string&)>& folder_of) {
  Checkpoint checkpoint(folder_of(name));
  if (replace_all(name, "_", "-") == kDefaultDetector) {
    for (const auto& [file, content] : built_in_adapter())
      checkpoint.adapter.emplace(file, Bytes(std::string(content)));
  } else if (holds_adapter(checkpoint.folder)) {
    checkpoint.adapter = read_adapter(checkpoint.folder);
    nn::check_lora(checkpoint.config(kAdapterConfigFile));
    const std::string base = base_of(checkpoint);
    checkpoint.folder =
        with_context(concat("its base model \"", base, "\""), [&] { return folder_of(base); });
  }
  return checkpoint;
}

Checkpoint obtain_model(const std::string& name, const hub::Needs& needs,
                        const Observer& observer) {
  Checkpoint checkpoint = checkpoint_named(name, [&](const std::string& part) {
    return hub::resolve(part, needs, hub::Fetch::if_missing, observer);
  });
  const fs::path& folder = checkpoint.folder;
  const hub::Pin* pin = hub::find_pin(name);
  if (pin == nullptr || pin->was_run) return checkpoint;
  std::error_code ignored;
  const fs::path note =
      receipts_folder() / concat("sample-v1-", pin->name, "-", folder.filename().string());
  if (exists(note, ignored)) return checkpoint;
  if (const ModelCheck check = check_sample(checkpoint, Device::cpu, observer);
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
  return checkpoint;
}

Checkpoint locate_model(const std::string& name) {
  return checkpoint_named(name, [](const std::string& part) { return hub::locate(part).folder; });
}

std::map<std::string, std::string> hash_weights(const Checkpoint& checkpoint) {
  std::map<std::string, std::string> hashes;
  for (const std::string& file : weight_files(checkpoint.folder)) {
    const Bytes bytes = with_context(
        file, [&] { return Bytes::of_file(checkpoint.folder / file, ErrorCode::model); });
    hashes[file] = sha256(bytes.view());
  }
  if (!checkpoint.adapter.empty())
    hashes[kAdapterWeightsFile] = sha256(checkpoint.adapter.at(kAdapterWeightsFile).view());
  return hashes;
}

fs::path receipts_folder() { return hub::Settings::from_environment().cache / "hushpage-receipts"; }

fs::path packed_weights_folder() {
  return hub::Settings::from_environment().cache / "hushpage-packed";
}

std::string model_context(const std::string& name) {
  return concat("cannot use the model \"", name, "\"");
}

}  // namespace hushpage
