#include "catalog/gpu_passes.h"

#include "base/platform.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

const GpuInfo kCard{"Vulkan0", "A card"};

class GpuPasses : public testing::Test {
 protected:
  void SetUp() override {
    setenv("HF_HUB_CACHE", cache.path().c_str(), 1);
    checkpoint.write("model.safetensors", "weights");
  }
  void TearDown() override {
    usual_cache ? setenv("HF_HUB_CACHE", usual_cache->c_str(), 1) : unsetenv("HF_HUB_CACHE");
  }

  Device chosen_with(const std::optional<GpuInfo>& gpu, Device asked = Device::automatic) {
    const auto find = [&] {
      ++searches;
      return gpu;
    };
    return settle_device({0, false, asked}, checkpoint.path(), find).device;
  }

  std::optional<std::string> usual_cache = environment("HF_HUB_CACHE");
  ScratchFolder cache, checkpoint;
  int searches = 0;
};

TEST_F(GpuPasses, AutoTakesAGpuOnlyWhileItsPassHolds) {
  EXPECT_EQ(chosen_with(kCard), Device::cpu);
  EXPECT_EQ(searches, 0);
  note_gpu_verdict(checkpoint.path(), kCard, true);
  EXPECT_EQ(chosen_with(kCard), Device::gpu);
  EXPECT_EQ(chosen_with(kCard, Device::cpu), Device::cpu);
  EXPECT_EQ(chosen_with(GpuInfo{"Vulkan0", "Another card"}), Device::cpu);
  EXPECT_EQ(chosen_with(std::nullopt), Device::cpu);
  note_gpu_verdict(checkpoint.path(), kCard, false);
  EXPECT_EQ(chosen_with(kCard), Device::cpu);
  EXPECT_EQ(chosen_with(kCard, Device::gpu), Device::gpu);
}

TEST_F(GpuPasses, OtherWeightsNeedTheirOwnPass) {
  note_gpu_verdict(checkpoint.path(), kCard, true);
  checkpoint.write("model.safetensors", "other weights");
  EXPECT_EQ(chosen_with(kCard), Device::cpu);
}

TEST_F(GpuPasses, AutoNeverTakesASoftwareDevice) {
  const GpuInfo software{"Vulkan0", "llvmpipe", 0, true};
  note_gpu_verdict(checkpoint.path(), software, true);
  EXPECT_EQ(chosen_with(software), Device::cpu);
}

}  // namespace
}  // namespace hushpage
