#include "catalog/gpu_passes.h"

#include <set>

#include "base/atomic_file.h"
#include "base/digest.h"
#include "base/fail.h"
#include "catalog/checkpoints.h"
#include "hushpage/version.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

// Known by its files' sizes and times, since hashing the weights would slow every start.
fs::path notes_on(const fs::path& checkpoint) {
  std::error_code ignored;
  std::set<std::string> files;
  for (const fs::directory_entry& file : fs::directory_iterator(checkpoint, ignored)) {
    if (file.path().extension() != ".safetensors" && file.path().filename() != "config.json")
      continue;
    const auto time = file.last_write_time(ignored).time_since_epoch();
    files.insert(concat(fs::canonical(file, ignored), " ", file.file_size(ignored), " ",
                        static_cast<std::int64_t>(time.count()), "\n"));
  }
  std::string identity = version();
  for (const std::string& file : files) identity += file;
  return receipts_folder() / ("gpu-v1-" + sha256(identity).substr(0, 16));
}

std::string note_name(const GpuInfo& gpu) {
  return sha256(gpu.name + " " + gpu.description).substr(0, 16);
}

}  // namespace

void note_gpu_verdict(const fs::path& checkpoint, const GpuInfo& gpu, bool has_passed) {
  const fs::path note = notes_on(checkpoint) / note_name(gpu);
  std::error_code ignored;
  if (!has_passed || gpu.is_software) {
    remove(note, ignored);
    remove(note.parent_path(), ignored);  // Only if it is empty.
    return;
  }
  try {
    create_directories(note.parent_path());
    write_file(note, gpu.description + "\n", IfExists::replace);
  } catch (const std::exception&) {
    // With a read-only cache, only --device gpu uses the GPU.
  }
}

Compute settle_device(Compute compute, const fs::path& checkpoint,
                      const std::function<std::optional<GpuInfo>()>& find_gpu) {
  compute.weights_folder = packed_weights_folder;
  if (compute.device != Device::automatic) return compute;
  const fs::path notes = notes_on(checkpoint);
  std::error_code ignored;
  const std::optional<GpuInfo> gpu = exists(notes, ignored) ? find_gpu() : std::nullopt;
  const bool has_passed = gpu && !gpu->is_software && exists(notes / note_name(*gpu), ignored);
  compute.device = has_passed ? Device::gpu : Device::cpu;
  return compute;
}

}  // namespace hushpage
