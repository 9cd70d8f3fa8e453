// PP-OCRv6 against transformers, and YuNet against libfacedetection, on their real weights.

#include <nlohmann/json.hpp>

#include "base/platform.h"
#include "models/ppocr/line_finder.h"
#include "models/ppocr/line_reader.h"
#include "models/yunet/face_finder.h"
#include "ops/cpu/cpu_ops.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

constexpr double kTolerance = 1e-4;

nlohmann::json golden(const char* name) {
  return nlohmann::json::parse(read_file(HUSHPAGE_TESTS_DIR "/data/pixels/goldens.json"))[name];
}

template <typename Picture>
Picture picture(const std::string& name, std::size_t width, std::size_t height) {
  Picture result(width, height);
  const std::string bytes = read_file(HUSHPAGE_TESTS_DIR "/data/pixels/" + name + ".raw");
  result.bytes.assign(bytes.begin(), bytes.end());
  return result;
}

class PpOcr : public testing::Test {
 protected:
  void SetUp() override {
    if (!exists(folder / "rec")) GTEST_SKIP() << "HUSHPAGE_PPOCR names no folder of its weights";
  }

  fs::path folder = environment("HUSHPAGE_PPOCR").value_or("");
};

TEST_F(PpOcr, FindsTheReferencesLines) {
  const auto find = [&](int threads) {
    return ppocr::LineFinder(folder / "det", make_cpu_ops(threads))
        .find(picture<GreyImage>("lines", 128, 64));
  };
  const std::vector<float> found = find(1);
  const std::vector<double> expected = golden("every_seventh_pixel");
  ASSERT_EQ(expected.size(), divide_up(found.size(), 7));
  EXPECT_GT(std::ranges::max(expected), 0.9);
  for (std::size_t i = 0; i < expected.size(); ++i)
    ASSERT_NEAR(found[7 * i], expected[i], kTolerance) << i;
  EXPECT_EQ(find(3), found);
}

TEST_F(PpOcr, ReadsTheReferencesCharacters) {
  const auto read =
      ppocr::LineReader(folder / "rec", make_cpu_ops(2)).read(picture<GreyImage>("line", 232, 48));
  const nlohmann::json expected = golden("characters");
  ASSERT_EQ(read.size(), expected.size());
  for (std::size_t i = 0; i < read.size(); ++i) {
    EXPECT_EQ(read[i].text, expected[i][0].get<std::string>());
    EXPECT_EQ(static_cast<int>(read[i].x / ppocr::LineReader::kStep), expected[i][1]);
    EXPECT_NEAR(read[i].probability, expected[i][2], kTolerance);
  }
}

// The reference cuts its scores to whole percents, and its boxes to whole pixels.
TEST(YuNet, FindsTheReferencesFace) {
  const yunet::FaceFinder finder(map_weights(HUSHPAGE_TESTS_DIR "/../models/yunet"),
                                 make_cpu_ops(2));
  std::vector<std::vector<int>> faces;
  for (const auto& [box, score] : finder.find(picture<Image>("face", 120, 104), 0.5F)) {
    std::vector<int>& face = faces.emplace_back();
    for (const double value : {100.0 * score, box.left, box.top, box.width(), box.height()})
      face.push_back(static_cast<int>(value));
  }
  EXPECT_EQ(faces.size(), 1);
  EXPECT_EQ(nlohmann::json(faces), golden("faces"));
}

}  // namespace
}  // namespace hushpage
