#include "checkpoint/checkpoint.h"

#include <set>

#include "base/fail.h"

namespace hushpage {

Config Checkpoint::config(const std::string& name) const {
  const auto file = adapter.find(name);
  return file == adapter.end() ? Config::of_file(folder / name)
                               : Config::of_text(name, file->second.view());
}

bool holds_adapter(const std::filesystem::path& folder) {
  std::error_code ignored;
  return exists(folder / kAdapterConfigFile, ignored) && !exists(folder / kWeightsFile, ignored);
}

AdapterFiles read_adapter(const std::filesystem::path& folder) {
  AdapterFiles files;
  for (const char* name : {kAdapterConfigFile, kAdapterWeightsFile, kConfigFile, kReadingFile}) {
    if (std::error_code ignored; exists(folder / name, ignored))
      files[name] =
          with_context(name, [&] { return Bytes::of_file(folder / name, ErrorCode::model); });
  }
  if (!files.contains(kAdapterWeightsFile))
    fail(ErrorCode::model, "it has no ", kAdapterWeightsFile,
         ". Pickled weights can run code, and are not read");
  return files;
}

std::vector<std::string> weight_files(const std::filesystem::path& folder) {
  if (std::error_code ignored; exists(folder / kWeightsFile, ignored)) return {kWeightsFile};
  std::set<std::string> shards;
  for (const Config& shard : Config::of_file(folder / kShardIndexFile)["weight_map"].items()) {
    const std::filesystem::path name = shard.text();
    if (name.has_parent_path() || name.extension() != ".safetensors") {
      shard.reject("must name safetensors files in the checkpoint's own folder");
    }
    shards.insert(name);
  }
  if (shards.empty()) return {kWeightsFile};
  return {shards.begin(), shards.end()};
}

StoredTensors map_weights(const std::filesystem::path& folder) {
  if (std::error_code ignored; exists(folder / "pytorch_model.bin", ignored) &&
                               !exists(folder / weight_files(folder).front(), ignored)) {
    fail(ErrorCode::model,
         "its weights are a pickle, which can run code and is not read. Save them as ",
         kWeightsFile);
  }
  StoredTensors tensors;
  for (const std::string& name : weight_files(folder)) {
    tensors.merge(with_context(
        name, [&] { return parse_safetensors(Bytes::of_file(folder / name, ErrorCode::model)); }));
  }
  return tensors;
}

}  // namespace hushpage
