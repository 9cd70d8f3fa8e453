// --fast on ggml, against exact arithmetic.

#include "support/kernel_test.h"

namespace hushpage {
namespace {

// Of a value in BF16, and in FP16, as a share of it.
constexpr double kBf16Rounding = 0x1p-8, kFp16Rounding = 0x1p-11;

class GgmlFast : public KernelTest {
 protected:
  void SetUp() override {
    if (!tests_a_gpu()) GTEST_SKIP() << "it needs a device: run make test-gpu";
    ops = make_ops({0, true, Device::gpu});
  }
};

TEST_P(GgmlFast, AProductRoundsItsFactorsButNotItsSumsOrItsRange) {
  // Each number of rows has a kernel of its own on CUDA.
  for (const std::size_t rows : {1, 5, 200}) {
    for (const ElementType type : {ElementType::bf16, ElementType::f16, ElementType::f32}) {
      constexpr std::size_t kDepth = 3072;
      Matrix x = random({rows, kDepth}, 1e5F);
      Matrix weight = random({96, kDepth});
      // Factors that BF16 holds exactly, with a sum that 16 bits do not.
      std::fill_n(x.values.begin(), kDepth, 0x1p17F);
      std::fill_n(weight.values.begin(), kDepth - 1, 1);
      weight.values[kDepth - 1] = 0.25F;
      const std::array in = {upload(x), bind(weight, type)};
      const Matrix out = compute([&] { return ops->linear(in[0], in[1]); });
      EXPECT_EQ(out(0, 0), 0x1p17 * (kDepth - 0.75));
      for (std::size_t i = 0; i < out.shape.size(); ++i) {
        double sum = 0;
        double squares = 0;
        for (std::size_t k = 0; k < kDepth; ++k) {
          const double term = x(i / 96, k) * weight(i % 96, k);
          sum += term;
          squares += term * term;
        }
        // The terms' errors are independent, and this is over six deviations of their sum.
        ASSERT_NEAR(out.values[i], sum, 5 * kBf16Rounding * std::sqrt(squares)) << rows;
      }
    }
  }
}

TEST_P(GgmlFast, AMatrixServesEveryOperation) {
  Matrix table = random({40, 24});
  const std::array in = {bind(table, ElementType::bf16), ops->upload_integers(std::vector{39})};
  EXPECT_EQ(compute([&] { return ops->gather(in[0], in[1]); }).values, table.rows(39, 1).values);
  EXPECT_EQ(compute([&] { return ops->add(in[0], in[0]); })(39, 23), 2 * table(39, 23));
  const Tensor token =
      run(Workload::step, [&] { return ops->greedy_token(ops->gather(in[0], in[1]), in[0]); });
  EXPECT_THAT(ops->read_integers(token), testing::ElementsAre(39));
}

TEST_P(GgmlFast, FusedAttentionKeepsPackedTextsApart) {
  const Heads heads{2, 2, 64};
  for (const std::vector<std::int32_t>& lengths :
       std::vector<std::vector<std::int32_t>>{{1}, {301}, {1024}, {1, 270, 29}}) {
    const auto qkv = random_qkv(std::reduce(lengths.begin(), lengths.end()), heads);
    const std::array in = {upload(qkv[0]), upload(qkv[1]), upload(qkv[2]),
                           ops->upload_integers(lengths)};
    const Matrix out = compute([&] { return ops->attention(in[0], in[1], in[2], heads, in[3]); });
    std::size_t first = 0;
    for (const std::size_t rows : lengths) {
      expect_attention(
          out.rows(first, rows),
          {qkv[0].rows(first, rows), qkv[1].rows(first, rows), qkv[2].rows(first, rows)}, heads,
          false, kFp16Rounding / 4);
      first += rows;
    }
  }
}

TEST_P(GgmlFast, FusedAttentionIsCausalWhileItsCacheGrows) {
  constexpr std::size_t kRows = 530;
  const Heads heads{9, 3, 64};
  const auto qkv = random_qkv(kRows, heads);
  const Matrix out = attend_in_pieces(*ops->make_cache({2, heads, 1, kRows}), heads, qkv);
  expect_attention(out, qkv, heads, true, kFp16Rounding / 4);
}

INSTANTIATE_TEST_SUITE_P(Ggml, GgmlFast, testing::Values(0));

}  // namespace
}  // namespace hushpage
