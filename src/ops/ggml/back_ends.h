#pragma once

// ggml's back ends and their devices. Its own loader searches the current folder and obeys an
// environment variable, so we use ours, which looks only in our own folder.

#include <ggml-backend.h>

#include <map>
#include <mutex>
#include <string>

#include "ops/device.h"

namespace hushpage::ggml {

struct BackEnds {
  Gpus gpus;
  std::map<std::string, ggml_backend_dev_t> by_name;
};

/// That of the build, or with HUSHPAGE_GPU=CPU, ggml's CPU back end as a software device.
const BackEnds& back_ends();

/// Hold it for every call into ggml: the models of a process share a device's queues and pools.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_devices();

[[noreturn]] void fail_for_memory(ggml_backend_dev_t device, const std::string& purpose);

}  // namespace hushpage::ggml
