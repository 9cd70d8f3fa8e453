#include "ops/device.h"

#include "base/fail.h"
#include "base/platform.h"
#include "ops/cpu/cpu_ops.h"

#ifdef HUSHPAGE_GGML
#include "ops/ggml/back_ends.h"
#include "ops/ggml/ggml_ops.h"
#endif

namespace hushpage {
namespace {

[[noreturn]] void fail_without_ggml() {
  fail(ErrorCode::usage,
       "this hushpage was built without GPU support. Pass --device cpu, or build it with make "
       "GPU=vulkan, cuda or metal.");
}

}  // namespace

const Gpus& find_gpus() {
#ifdef HUSHPAGE_GGML
  return ggml::back_ends().gpus;
#else
  static const Gpus none;
  return none;
#endif
}

std::optional<GpuInfo> chosen_gpu() {
  const auto named = environment("HUSHPAGE_GPU");
  for (const GpuInfo& gpu : find_gpus().devices) {
    if (named ? gpu.name == *named : !gpu.is_software) return gpu;
  }
  return std::nullopt;
}

GpuInfo required_gpu() {
  if (auto gpu = chosen_gpu()) return std::move(*gpu);
  if (find_gpus().back_ends.empty()) fail_without_ggml();
  const auto named = environment("HUSHPAGE_GPU");
  fail(ErrorCode::usage, named ? concat("HUSHPAGE_GPU is \"", *named, "\", but no such") : "no",
       " GPU was found. See hushpage info, or pass --device cpu.");
}

std::unique_ptr<Ops> make_ops(Compute compute) {
  if (compute.device != Device::gpu) return make_cpu_ops(compute);
#ifdef HUSHPAGE_GGML
  return std::make_unique<ggml::GgmlOps>(required_gpu().name, compute.is_fast);
#else
  fail_without_ggml();
#endif
}

}  // namespace hushpage
