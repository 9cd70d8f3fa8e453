#include "hushpage/info.h"

#include <iomanip>

#include "base/fail.h"
#include "cli/commands.h"
#include "hushpage/version.h"

namespace hushpage::cli {

int run_info(Arguments&, Console& console) {
  const auto print = [&](const std::string& name, const std::string& text) {
    console.print(concat(std::left, std::setw(13), name, text, "\n"));
  };
  const SystemInfo info = system_info();
  print("hushpage", version());
  print("CPU", concat(info.cpus, " usable, ", info.instruction_set));
  for (const GpuInfo& gpu : info.gpus) {
    print("GPU", concat(gpu.name, ": ", gpu.description, ", ", gpu.memory_bytes / 1'000'000, " MB",
                        gpu.is_software ? ", software" : ""));
  }
  if (info.gpus.empty()) print("GPU", info.has_gpu_support ? "none found" : "not in this build");
  for (const LibraryInfo& library : info.libraries)
    print(library.name, (library.is_found ? "" : "not found: ") + library.detail);
  std::string layers;
  for (const std::string& layer : info.sandbox) layers += (layers.empty() ? "" : ", ") + layer;
  print("sandbox:", layers.empty() ? "none, since " + info.sandbox_problem : layers);
  return 0;
}

}  // namespace hushpage::cli
