// What only ggml's Ops has. `make test-gpu` also gives it the tests of kernels and of networks.

#include "ops/ggml/ggml_ops.h"

#include "checkpoint/checkpoint.h"
#include "models/gliner2/decode.h"
#include "models/granite_docling/text_decoder.h"
#include "models/qwen3_5/text_decoder.h"
#include "ops/arithmetic_probe.h"
#include "ops/cpu/cpu_ops.h"
#include "support/tested_ops.h"
#include "support/text_goldens.h"

namespace hushpage::ggml {
namespace {

using Inputs = std::span<const Tensor>;
using testing::Each;
using testing::FloatNear;

class Ggml : public testing::Test {
 protected:
  void SetUp() override {
    if (!tests_a_gpu()) GTEST_SKIP() << "it needs a device: run make test-gpu";
    ops = make();
  }

  static std::unique_ptr<GgmlOps> make(std::size_t largest_operand = kLargestOperand) {
    return std::make_unique<GgmlOps>(required_gpu().name, false, largest_operand);
  }

  Tensor filled(Shape shape, float value) const {
    return ops->upload_floats(Floats(shape.size(), value), shape.columns);
  }

  std::unique_ptr<GgmlOps> ops;
};

// As ggml comes, its Vulkan back end fails this without a word.
TEST_F(Ggml, ValuesPastTheEndOfFp16SurviveEveryProductAndNorm) {
  constexpr float kFirstToken = 1.2e5F;
  for (const std::size_t rows : {1, 4, 64}) {
    const Pass pass{"large",
                    Workload::bulk,
                    {filled({rows, 64}, kFirstToken), filled({64, 64}, 1.0F / 64),
                     filled({1, 64}, kFirstToken), filled({rows, 64}, 0.5F)}};
    for (const Tensor& result : ops->run(pass, [&](Inputs in) {
           return std::vector{ops->linear(in[0], in[1]), ops->rms_norm(in[0], in[2], 1e-5F),
                              ops->attention(in[3], in[3], in[0], {2, 2, 32})};
         })) {
      ASSERT_THAT(ops->read_floats(result), Each(FloatNear(kFirstToken, 0.5F))) << rows;
    }
  }
  EXPECT_LT(arithmetic_difference(*ops, *make_cpu_ops(1)), 2e-6);
}

TEST_F(Ggml, StepsReuseOneGraphWhicheverSequenceTheyServe) {
  const StoredTensors tensors = map_weights(tiny_checkpoint());
  const granite_docling::Llama llama({*ops, tensors},
                                     granite_docling::read_config(tiny_checkpoint()).text);
  granite_docling::TextDecoder decoder(*ops, llama, 2);
  for (const std::size_t sequence : {0, 1}) decoder.prefill(sequence, Integers{5, 9, 200}, -1, {});
  const std::size_t before = ops->graphs_built();
  for (std::size_t i = 0; i < 100; ++i) decoder.step(std::array{StepRow{i % 2, 3 + i / 2, 7}});
  EXPECT_EQ(ops->graphs_built(), before + 1);
}

TEST_F(Ggml, RecurrentStepsWithRejectedGuessesReuseTheirGraphs) {
  const auto folder = test_data("tiny-qwen3.5");
  const StoredTensors tensors = map_weights(folder);
  const qwen3_5::LanguageModel model(*ops, {*ops, tensors}, qwen3_5::read_config(folder).text);
  qwen3_5::TextDecoder decoder(*ops, model, 1, {});
  std::size_t held = 0;
  const auto step = [&](std::size_t kept) {
    decoder.step(std::array{StepRow{0, held, 7}, StepRow{0, held + 1, 8}, StepRow{0, held + 2, 9}});
    decoder.roll_back(0, held += kept);
  };
  for (std::size_t i = 0; i < 9; ++i) step(1 + i % 3);
  const std::size_t before = ops->graphs_built();
  for (std::size_t i = 0; i < 30; ++i) step(1 + i % 3);
  EXPECT_EQ(ops->graphs_built(), before);
  EXPECT_THAT([&] { decoder.roll_back(0, held - 5); },
              fails_with(ErrorCode::internal, "cannot be rewound that far"));
}

// Real embeddings and long texts are cut at 128 MB. Here that happens to tiny ones.
TEST_F(Ggml, OperandsTakenInPartsGiveTheReferencesAnswers) {
  const auto folder = test_data("tiny-gliner2");
  const gliner2::Model model(folder, make(20'000));
  const Json goldens = read_json(folder / "goldens.json")["extractions"];
  for (const Json& golden : {goldens[0], goldens[1], goldens[2]}) {
    expect_alike(gliner2::extract(model, golden["text"].get<std::string>(),
                                  gliner2::parse_schema(golden["schema"].dump()), 0.5, {}),
                 golden["result"]);
  }

  const StoredTensors tensors = map_weights(tiny_checkpoint());
  const auto write = [&](Ops& device) {
    const granite_docling::Llama llama({device, tensors},
                                       granite_docling::read_config(tiny_checkpoint()).text);
    granite_docling::TextDecoder decoder(device, llama, 1);
    Integers tokens = {5, 9, 200, 77, 3, 41, 8, 120};
    tokens.push_back(decoder.prefill(0, tokens, -1, {}));
    while (tokens.size() < 30)
      tokens.push_back(decoder.step(std::array{StepRow{0, tokens.size() - 1, tokens.back()}})[0]);
    return tokens;
  };
  EXPECT_EQ(write(*make(1000)), write(*make_cpu_ops(1)));
}

TEST_F(Ggml, LackOfMemoryIsAnErrorAfterWhichTheDeviceStillWorks) {
  // More than any address space.
  const CacheShape huge{1, {1, 1, 8}, 1 << 12, 8, 1, {1, 128, 1 << 22, 128}, 4};
  EXPECT_THAT([&] { ops->make_cache(huge); },
              fails_with(ErrorCode::internal, "has too little memory for"));
  const Tensor sum = ops->run({"sum", Workload::bulk, {filled({2, 2}, 1)}},
                              [&](Inputs in) { return std::vector{ops->add(in[0], in[0])}; })[0];
  EXPECT_THAT(ops->read_floats(sum), Each(2));
}

TEST_F(Ggml, WorkThatIsTooLargeIsAnError) {
  const Tensor column = filled({1 << 23, 1}, 1);
  const auto outer_product = [&] {
    ops->run({"outer", Workload::bulk, {column}},
             [&](Inputs in) { return std::vector{ops->linear(in[0], in[0])}; });
  };
  EXPECT_THAT(outer_product, fails_with(ErrorCode::internal, "--device cpu"));
}

TEST_F(Ggml, WhatWouldMakeGgmlAbortIsAnError) {
  const Tensor table = filled({3, 2}, 1);
  const auto gather = [&] {
    ops->run({"row", Workload::step, {ops->upload_integers(Integers{3})}},
             [&](Inputs in) { return std::vector{ops->gather(table, in[0])}; });
  };
  EXPECT_THAT(gather, fails_with(ErrorCode::internal, "gather: row 3 is outside 3x2"));
  EXPECT_THAT([&] { ops->reshape(table, 3); }, fails_with(ErrorCode::internal, "outside a pass"));
  const CacheShape wide_heads{1, {1, 1, 8}, 1, 8, 1, {1, 256, 1, 256}, 4};
  EXPECT_THAT([&] { ops->make_cache(wide_heads); }, fails_with(ErrorCode::model, "at most 128"));

  Tensor leaked;
  ops->run({"leak"}, [&](Inputs) {
    leaked = ops->reshape(table, 3);
    return std::vector<Tensor>();
  });
  EXPECT_THAT([&] { ops->read_floats(leaked); }, fails_with(ErrorCode::internal, "escaped"));
}

TEST_F(Ggml, NoRowsGiveNoRows) {
  const Tensor table = filled({3, 2}, 1);
  const std::vector<Tensor> out =
      ops->run({"none", Workload::bulk, {ops->upload_integers({})}}, [&](Inputs in) {
        const Tensor none = ops->gather(table, in[0]);
        return std::vector{ops->linear(none, table), ops->concatenate(std::array{none, table})};
      });
  EXPECT_EQ(ops->read_floats(out[0]), Floats());
  EXPECT_EQ(ops->read_floats(out[1]), Floats(6, 1));
}

}  // namespace
}  // namespace hushpage::ggml
