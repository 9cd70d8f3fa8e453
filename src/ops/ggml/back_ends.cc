#include "ops/ggml/back_ends.h"

#include <algorithm>
#include <array>

#include "base/platform.h"
#include "base/shared_library.h"

namespace hushpage::ggml {
namespace {

// ggml calls every Vulkan device a GPU, so only the name tells.
bool is_software(ggml_backend_dev_t device) {
  constexpr std::array kRenderers = {"llvmpipe", "SwiftShader", "Microsoft Basic Render"};
  const std::string_view description = ggml_backend_dev_description(device);
  return ggml_backend_dev_type(device) == GGML_BACKEND_DEVICE_TYPE_CPU ||
         std::ranges::any_of(kRenderers, [&](const char* name) {
           return description.find(name) != std::string_view::npos;
         });
}

void add_devices(const std::filesystem::path& file, BackEnds& found) {
  const SharedLibrary library({file}, "it cannot be loaded");
  ggml_backend_reg_t (*const start)() = library["ggml_backend_init"];
  ggml_backend_reg_t registry = start();
  if (registry == nullptr) fail(ErrorCode::input, "it found no driver");
  for (std::size_t i = 0; i < ggml_backend_reg_dev_count(registry); ++i) {
    ggml_backend_dev_t device = ggml_backend_reg_dev_get(registry, i);
    std::size_t free = 0;
    std::size_t total = 0;
    ggml_backend_dev_memory(device, &free, &total);
    found.by_name[ggml_backend_dev_name(device)] = device;
    found.gpus.devices.push_back({ggml_backend_dev_name(device),
                                  ggml_backend_dev_description(device), total,
                                  is_software(device)});
  }
}

void load(const std::string& name, BackEnds& found) {
  LibraryInfo& library = found.gpus.back_ends.emplace_back(
      LibraryInfo{"ggml-" + name, false, "it is not in hushpage's own folder"});
  for (const std::filesystem::path& folder : own_folders()) {
    const auto file = (folder / ("lib" + library.name + ".so")).lexically_normal();
    if (std::error_code ignored; !exists(file, ignored)) continue;
    try {
      add_devices(file, found);
      library = {library.name, true, file};
    } catch (const std::exception& error) {
      library.detail = error.what();
    }
    return;
  }
}

}  // namespace

const BackEnds& back_ends() {
  static const BackEnds all = [] {
    const auto lock = lock_devices();
    ggml_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
    BackEnds found;
    const std::string built = HUSHPAGE_BACK_END;
    load(environment("HUSHPAGE_GPU") == "CPU" ? "cpu" : built, found);
    return found;
  }();
  return all;
}

std::unique_lock<std::recursive_mutex> lock_devices() {
  static auto* const mutex = new std::recursive_mutex;  // It must outlive a static model.
  return std::unique_lock(*mutex);
}

void fail_for_memory(ggml_backend_dev_t device, const std::string& purpose) {
  fail(ErrorCode::internal, "the GPU (", ggml_backend_dev_description(device),
       ") has too little memory for ", purpose, ". Try --batch 1, or --device cpu.");
}

}  // namespace hushpage::ggml
