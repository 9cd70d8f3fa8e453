// Qwen3.5 against transformers, on the seeded tiny checkpoint, or the one that HUSHPAGE_QWEN names.

#include "models/qwen3_5/model.h"

#include "base/digest.h"
#include "base/platform.h"
#include "support/deferred_ops.h"
#include "support/hostile_drafter.h"
#include "support/spoilt_ops.h"
#include "support/tested_ops.h"
#include "support/text_goldens.h"

namespace hushpage::qwen3_5 {
namespace {

const std::filesystem::path kFolder =
    environment("HUSHPAGE_QWEN").value_or(test_data("tiny-qwen3.5"));
constexpr double kLogitTolerance = 1e-3;

const Json& goldens() {
  static const Json all = read_json(kFolder / "goldens.json");
  return all;
}

// As `picture` in tools/reference/qwen3_5_stand_in.py.
Image picture(const Json& golden) {
  Image image(golden["size"][0], golden["size"][1]);
  for (std::size_t i = 0; i < image.bytes.size(); ++i) {
    const std::size_t channel = i % 3;
    const std::size_t x = i / 3 % image.width;
    const std::size_t y = i / 3 / image.width;
    image.bytes[i] = static_cast<std::uint8_t>((x * (3 + channel) + y * (7 - 2 * channel)) ^
                                               (x / 9 * (y / 5) * (channel + 1)));
  }
  return image;
}

Patches patches_of(const Json& golden, const Image& image) {
  return golden["geometry"] == "buckets" ? bucket_patches(image) : natural_patches(image, {});
}

struct Reading {
  Generation generation;
  std::vector<std::vector<float>> logits;

  double distance_from(const Json& golden) const {
    double largest = 0;
    for (std::size_t step = 0; step < std::min(logits.size(), golden["logits"].size()); ++step) {
      for (std::size_t i = 0; i < logits[step].size(); ++i) {
        largest =
            std::max(largest, std::abs(logits[step][i] - golden["logits"][step][i].get<double>()));
      }
    }
    return largest;
  }
};

Reading read(const Model& model, Patches patches, std::size_t max_tokens = 12) {
  Reading reading;
  const Request request{.max_tokens = max_tokens, .on_logits = [&](const std::vector<float>& row) {
                          reading.logits.push_back(row);
                        }};
  reading.generation = model.read(std::move(patches), request, {});
  return reading;
}

void expect_reading(const Model& model, const Json& golden) {
  SCOPED_TRACE(golden["size"].dump());
  const Patches patches = patches_of(golden, picture(golden));
  EXPECT_EQ(Json(model.prompt_for(patches.canvas, kTranscriptPrompt)), golden["prompt"]);
  const Reading reading = read(model, patches);
  EXPECT_EQ(Json(reading.generation.tokens), golden["tokens"]);
  EXPECT_EQ(model.tokenizer().decode(reading.generation.tokens), golden["text"].get<std::string>());
  EXPECT_EQ(reading.generation.stop,
            golden["stop"] == "end" ? StopReason::end : StopReason::token_limit);
  EXPECT_LT(reading.distance_from(golden), kLogitTolerance);
}

TEST(Qwen, PatchesAreThoseOfPillowToTheByte) {
  ASSERT_GT(goldens()["shapes"].size(), 20);
  for (const Json& golden : goldens()["shapes"]) {
    const Patches patches = patches_of(golden, picture(golden));
    EXPECT_EQ(patches.canvas.name(), golden["canvas"].get<std::string>()) << golden["size"];
    EXPECT_EQ(
        sha256({reinterpret_cast<const char*>(patches.values.data()), 4 * patches.values.size()}),
        golden["sha256"].get<std::string>())
        << golden["size"];
  }
  EXPECT_THAT([] { natural_patches(Image(201, 1), {}); },
              fails_with(ErrorCode::input, "200 times"));
}

TEST(Qwen, ReadsAsTransformersDoesInEveryBucketAndTheNaturalGeometry) {
  const Model model(kFolder, make_tested_ops(2));
  ASSERT_EQ(goldens()["readings"].size(), 8);
  for (const Json& golden : goldens()["readings"]) expect_reading(model, golden);
  EXPECT_EQ(
      Json(model.tokenizer().encode_template(goldens()["encoded"]["text"].get<std::string>())),
      goldens()["encoded"]["tokens"]);
}

// 1024x512 and 512x1024 have the same shapes throughout, so a replayed pass could mix them up.
TEST(Qwen, ABucketLeavesNothingBehindForTheNext) {
  const Model model(kFolder, std::make_unique<DeferredOps>(make_tested_ops(2)));
  for (const std::size_t index : {2, 5, 2}) expect_reading(model, goldens()["readings"][index]);
}

TEST(Qwen, ImagesInABatchWithHostileDraftsGetWhatEachGetsAlone) {
  for (const bool is_deferred : {false, true}) {
    std::unique_ptr<Ops> device = make_tested_ops(2);
    if (is_deferred) device = std::make_unique<DeferredOps>(std::move(device));
    const Model model(kFolder, std::move(device));
    const auto patches = [](std::size_t i) {
      return patches_of(goldens()["readings"][i], picture(goldens()["readings"][i]));
    };
    std::vector<Request> requests(3, {.max_tokens = 150});
    std::vector<std::vector<TokenId>> alone;
    for (std::size_t i = 0; i < requests.size(); ++i) {
      alone.push_back(model.read(patches(i), requests[i], {}).tokens);
      requests[i].drafter =
          hostile_drafter(alone[i], model.tokenizer().control_token("<|im_end|>"), i);
    }
    std::size_t steps = 0;
    const std::vector<Generation> together =
        model.read(requests, patches,
                   {[&](const Progress& at) { steps += at.stage == Stage::decode ? 1 : 0; }});
    for (std::size_t i = 0; i < requests.size(); ++i) EXPECT_EQ(together[i].tokens, alone[i]);
    EXPECT_LT(steps, 75);
  }
}

TEST(Qwen, StopsAtAnEndToken) {
  const Json& golden = goldens()["ending"];
  ASSERT_EQ(golden["stop"], "end");
  const ScratchFolder folder;
  for (const char* name :
       {"config.json", "preprocessor_config.json", "tokenizer.json", "model.safetensors"})
    create_symlink(absolute(kFolder / name), folder.path() / name);
  folder.write("generation_config.json",
               Json{{"eos_token_id", {2, golden["tokens"].back()}}}.dump());
  expect_reading({folder.path(), make_tested_ops(2)}, golden);
}

TEST(Qwen, ThoseTestsFailWithSwappedAxesOrChannels) {
  const Model model(kFolder, make_tested_ops(2));
  const Json& golden = goldens()["readings"][0];
  Image image = picture(golden);
  for (std::size_t i = 0; i < image.bytes.size(); i += 3)
    std::swap(image.bytes[i], image.bytes[i + 2]);
  EXPECT_GT(read(model, bucket_patches(image), 1).distance_from(golden), 100 * kLogitTolerance);

  // M-RoPE's table for the prompt, with the frequencies of rows and of columns exchanged.
  const auto swap_axes = [](Ops& cpu, Operation& operation) {
    const auto* rotate = std::get_if<op::Rotate>(&operation.kind);
    if (rotate == nullptr || rotate->head_size != 256 || operation.shape.rows == 1) return;
    std::vector<float> table = cpu.read_floats(operation.operands[1]);
    constexpr std::size_t kFirstImageRow = 7;
    for (std::size_t row = 0; row < 128; ++row) {
      for (std::size_t i = 1; i < 30; ++i) {
        const std::size_t place = kFirstImageRow + (i % 3 == 1 ? row % 32 : row / 32);
        const float angle = static_cast<float>(place) / std::pow(1e7F, static_cast<float>(i) / 32);
        if (i % 3 == 0) continue;
        table[(kFirstImageRow + row) * 64 + i] = std::cos(angle);
        table[(kFirstImageRow + row) * 64 + 32 + i] = std::sin(angle);
      }
    }
    operation.operands[1] = cpu.upload_floats(table, 64);
  };
  const Model swapped(kFolder, std::make_unique<SpoiltOps>(swap_axes));
  EXPECT_GT(read(swapped, bucket_patches(picture(golden)), 1).distance_from(golden),
            10 * kLogitTolerance);
}

TEST(Qwen, ThreadsChangeNoBit) {
  const Patches patches = bucket_patches(picture(goldens()["readings"][1]));
  EXPECT_EQ(read({kFolder, make_tested_ops(1)}, patches).logits,
            read({kFolder, make_tested_ops(3)}, patches).logits);
}

TEST(Qwen, ABucketsLimitIsCheckedBeforeAnyWork) {
  const Model model(kFolder, make_tested_ops(1));
  const Observer none{[](const Progress&) { FAIL(); }};
  EXPECT_THAT(
      [&] {
        model.read(bucket_patches(Image(50, 5)), {.is_bucket = true, .max_tokens = 3809}, none);
      },
      fails_with(ErrorCode::usage, "leaves 3808 tokens"));
}

}  // namespace
}  // namespace hushpage::qwen3_5
