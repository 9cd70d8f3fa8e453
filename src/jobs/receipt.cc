#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/atomic_file.h"
#include "base/bytes.h"
#include "base/digest.h"
#include "base/fail.h"
#include "base/platform.h"
#include "catalog/canaries.h"
#include "catalog/checkpoints.h"
#include "catalog/gpu_passes.h"
#include "catalog/recording.h"
#include "checkpoint/checkpoint.h"
#include "hushpage/version.h"
#include "jobs/outputs.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

std::string hash_of_file(const fs::path& path) {
  return with_context(concat(path),
                      [&] { return sha256(Bytes::of_file(path, ErrorCode::model).view()); });
}

// Its configuration and tokenizer decide an answer too.
std::map<std::string, std::string> hash_settings(const Checkpoint& checkpoint) {
  const fs::path& folder = checkpoint.folder;
  std::map<std::string, std::string> hashes;
  for (const char* name : {"config.json", "encoder_config/config.json", "generation_config.json",
                           "preprocessor_config.json", "processor_config.json", "tokenizer.json",
                           "tokenizer_config.json", "vocab.txt"}) {
    if (std::error_code ignored; exists(folder / name, ignored))
      hashes[name] = hash_of_file(folder / name);
  }
  for (const auto& [name, file] : checkpoint.adapter) {
    if (name != kAdapterWeightsFile) hashes["adapter/" + name] = sha256(file.view());
  }
  return hashes;
}

std::string verdict_of_checks(const std::vector<ModelCheck>& checks, bool has_recording) {
  const auto has = [&](CheckResult result) {
    return std::ranges::count(checks, result, &ModelCheck::result) > 0;
  };
  if (has(CheckResult::failed)) return "failed";
  return !has_recording ? "runs" : has(CheckResult::prefix) ? "prefix" : "parity";
}

}  // namespace

Receipt certify_model(const std::string& name, const ReceiptOptions& options,
                      const Observer& observer) {
  std::optional<Recording> recording;
  if (!options.against.empty()) recording.emplace(options.against);
  if (!options.receipt.empty()) {
    OutputGuard outputs(options.overwrite ? ExistingOutput::overwrite : ExistingOutput::refuse);
    outputs.protect(options.against);
    outputs.should_write(options.receipt);
    make_writable_folder(options.receipt.parent_path());
  }
  const Device device = options.device == Device::gpu ? Device::gpu : Device::cpu;
  const auto gpu = device == Device::gpu ? std::optional(required_gpu()) : std::nullopt;
  Receipt receipt{verify_model(name)};
  const Checkpoint checkpoint = locate_model(name);
  if (gpu) {
    receipt.gpu = gpu->name + ": " + gpu->description;
    note_gpu_verdict(checkpoint.own_folder, *gpu,
                     false);  // An error below must end an earlier pass too.
  }
  std::map<std::string, std::string> weights;
  with_context(model_context(name), [&] {
    weights = hash_weights(checkpoint);
    receipt.checks = run_canaries(checkpoint, device, observer);
    if (hub::find_pin(name) != nullptr)
      receipt.checks.push_back(check_sample(checkpoint, device, observer));
    if (gpu)
      std::ranges::move(compare_gpu_with_cpu(checkpoint, observer),
                        std::back_inserter(receipt.checks));
    if (!recording) return;
    for (ModelCheck& check : recording->replay(checkpoint, weights, device, observer))
      receipt.checks.push_back(std::move(check));
  });
  receipt.verdict = verdict_of_checks(receipt.checks, recording.has_value());
  if (gpu) note_gpu_verdict(checkpoint.own_folder, *gpu, receipt.verdict != "failed");

  Json json = {{"format", "hushpage-receipt"},
               {"version", 1},
               {"model", valid_utf8(name)},
               {"verdict", receipt.verdict},
               {"program",
                {{"version", version()},
                 {"sha256", hash_of_file(library_file())},
                 {"device", gpu ? "gpu" : "cpu"}}},
               {"weights", weights},
               {"settings", hash_settings(checkpoint)},
               {"matched_known_hashes", receipt.files.hashed_files},
               {"recording", recording ? Json(recording->sha256()) : Json()}};
  if (gpu) {
    json["program"]["gpu"] = {{"name", gpu->name},
                              {"description", valid_utf8(gpu->description)},
                              {"software", gpu->is_software}};
  }
  for (const ModelCheck& check : receipt.checks) {
    json["checks"].push_back(
        {{"name", check.name}, {"result", name_of(check.result)}, {"problem", check.problem}});
    if (!check.measured.empty()) json["checks"].back()["measured"] = check.measured;
  }
  // Named by its content, so that it never replaces another.
  const std::string content = json.dump(2) + "\n";
  receipt.path = options.receipt.empty()
                     ? receipts_folder() / (sha256(content).substr(0, 16) + ".json")
                     : options.receipt;
  try {
    make_writable_folder(receipt.path.parent_path());
    write_file(receipt.path, content,
               options.overwrite || options.receipt.empty() ? IfExists::replace : IfExists::refuse);
  } catch (const Error&) {
    if (!options.receipt.empty()) throw;
    receipt.path.clear();
  }
  return receipt;
}

}  // namespace hushpage
