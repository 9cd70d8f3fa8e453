#include "checkpoint/safetensors.h"

#include "checkpoint/checkpoint.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

std::string file_with(const std::string& name, const std::string& entry, const std::string& data) {
  const std::string header = "{\"" + name + "\":{" + entry + "}}";
  return static_cast<char>(header.size()) + std::string(7, '\0') + header + data;
}

constexpr const char* kTwoValues = R"("dtype":"BF16","shape":[1,2],"data_offsets":[0,4])";

TEST(Safetensors, PointsIntoTheFile) {
  const Bytes file(file_with("w", kTwoValues, "abcd"));
  const StoredTensor tensor = parse_safetensors(file).at("w");
  EXPECT_THAT(tensor.shape, testing::ElementsAre(1, 2));
  EXPECT_EQ(tensor.data, file.data() + file.size() - 4);
}

TEST(Safetensors, RefusesWhatDoesNotFit) {
  const auto parsing = [](const std::string& content) {
    return [content] { parse_safetensors(Bytes(content)); };
  };
  EXPECT_THAT(parsing(""), fails_with(ErrorCode::model, "truncated"));
  EXPECT_THAT(parsing(file_with("w", kTwoValues, "abc")),
              fails_with(ErrorCode::model, "w lies past its end"));
  EXPECT_THAT(parsing(file_with("w", R"("dtype":"F32")", "")),
              fails_with(ErrorCode::model, "header is damaged"));
  EXPECT_THAT(
      parsing(file_with("w", R"("dtype":"F32","shape":[4611686018427387905],"data_offsets":[0,4])",
                        "abcd")),
      fails_with(ErrorCode::model, "does not match its shape"));
}

TEST(Checkpoint, MapsShardsOfItsOwnFolderOnly) {
  const ScratchFolder folder;
  folder.write("1.safetensors", file_with("a", kTwoValues, "abcd"));
  folder.write("2.safetensors", file_with("b", kTwoValues, "efgh"));
  folder.write(kShardIndexFile, R"({"weight_map": {"a": "1.safetensors", "b": "2.safetensors"}})");
  EXPECT_EQ(map_weights(folder.path()).size(), 2);
  folder.write(kShardIndexFile, R"({"weight_map": {"a": "../1.safetensors"}})");
  EXPECT_THAT([&] { map_weights(folder.path()); }, fails_with(ErrorCode::model, "own folder"));
}

}  // namespace
}  // namespace hushpage
