#pragma once

// What this build finds on this machine.

#include <cstdint>
#include <string>
#include <vector>

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

struct GpuInfo {
  std::string name;  ///< Such as "Vulkan0", for HUSHPAGE_GPU.
  std::string description;
  std::uint64_t memory_bytes = 0;
  bool is_software = false;  ///< It runs on the CPU, and is used only if HUSHPAGE_GPU names it.
};

/// One that is loaded at run time.
struct LibraryInfo {
  std::string name;
  bool is_found = false;
  std::string detail;  ///< Its file, or what is wrong.
};

struct SystemInfo {
  int cpus = 0;  ///< That the process may use.
  std::string instruction_set;
  bool has_gpu_support = false;
  std::vector<GpuInfo> gpus;
  std::vector<LibraryInfo> libraries;
  /// The layers that a worker could put in force. If there are none, the next says why.
  std::vector<std::string> sandbox;
  std::string sandbox_problem;
};

/// Loads every such library, and the GPUs' drivers. Uses no network.
SystemInfo system_info();

}  // namespace hushpage
