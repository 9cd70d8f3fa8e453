#include "ops/cpu/rounded_weights.h"

#include <hwy/targets.h>

#include <cstring>
#include <fstream>
#include <numeric>
#include <set>

#include "support/helpers.h"

namespace hushpage::cpu {
namespace {

namespace fs = std::filesystem;

class PackedWeights : public testing::Test {
 protected:
  PackedWeights() { std::iota(values.begin(), values.end(), -9); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  // As a new process would get it.
  std::string packed(const fs::path& where, Bits bits = Bits::sixteen) {
    RoundedWeights weights(where);
    const RoundedWeight& weight = weights.of(workspace, {}, {values.data(), kShape}, bits);
    return {reinterpret_cast<const char*>(weight.memory.get()), weight.floats * sizeof(float)};
  }

  std::set<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  static constexpr Shape kShape{300, 256};
  std::vector<float> values = std::vector<float>(kShape.size());
  Workspace workspace{2};
  ScratchFolder scratch;
  fs::path folder = scratch.path() / "packed";
};

TEST_F(PackedWeights, ALaterRunMapsTheFileOfAnEarlierOne) {
  EXPECT_EQ(packed(folder), packed(""));
  ASSERT_EQ(files().size(), 1);
  create_hard_link(*files().begin(), scratch.path() / "first");
  EXPECT_EQ(packed(folder), packed(""));
  EXPECT_TRUE(equivalent(*files().begin(), scratch.path() / "first"));
}

TEST_F(PackedWeights, AnotherWeightOrPackingHasAnotherFile) {
  packed(folder);
  values.back() = 0;
  EXPECT_EQ(packed(folder), packed(""));
  EXPECT_EQ(packed(folder, Bits::eight_in_weight), packed("", Bits::eight_in_weight));
  EXPECT_EQ(files().size(), 3);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(packed(folder), packed("")) << hwy::TargetName(target);
  }
}

TEST_F(PackedWeights, ADamagedFileIsMadeAgain) {
  const std::string right = packed(folder);
  const fs::path file = *files().begin();
  const std::string whole = read_file(file);
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& damaged : {flipped, whole.substr(0, 4096), whole + "x", std::string()}) {
    std::ofstream(file, std::ios::binary) << damaged;
    EXPECT_EQ(packed(folder), right);
    EXPECT_EQ(read_file(file), whole);
  }
}

TEST_F(PackedWeights, AFolderThatCannotBeMadeChangesNoResult) {
  scratch.write("file", "");
  EXPECT_EQ(packed(scratch.path() / "file/packed"), packed(""));
}

TEST_F(PackedWeights, OnlyOurFilesThatWereLongUnusedAreRemoved) {
  packed(folder);
  const fs::path used = *files().begin();
  scratch.write("packed/v1-unused", "");
  scratch.write("packed/notes.txt", "");
  for (const fs::path& file : files())
    last_write_time(file, fs::file_time_type::clock::now() - std::chrono::days(31));
  packed(folder);
  packed(folder, Bits::eight_in_weight);
  EXPECT_THAT(files(), testing::IsSupersetOf({used, folder / "notes.txt"}));
  EXPECT_FALSE(exists(folder / "v1-unused"));
}

}  // namespace
}  // namespace hushpage::cpu
