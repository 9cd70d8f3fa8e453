// The kernels of --fast, on each instruction set of this machine, against exact arithmetic.

#include "ops/cpu/cpu_ops.h"
#include "ops/cpu/rounded.h"
#include "support/kernel_test.h"

namespace hushpage {
namespace {

class FastKernels : public KernelTest {
 protected:
  Matrix coarse_product(const Matrix& x, Matrix& weight, int threads = 3,
                        Precision precision = Precision::coarse) {
    ops = make_cpu_ops({threads, true});
    const std::array in = {upload(x), bind(weight, ElementType::bf16)};
    return compute([&] { return ops->linear(in[0], in[1], {}, {}, precision); });
  }
};

double length_of(const Matrix& matrix, std::size_t row) {
  const std::vector<float> values = matrix.rows(row, 1).values;
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

TEST_P(FastKernels, AProductIsWithinItsRoundingAndNeverOverflows) {
  ops = make_cpu_ops({3, true});
  for (const auto& [rows, depth, columns] : std::vector<std::array<std::size_t, 3>>{
           {1, 1, 2}, {5, 33, 70}, {13, 769, 200}, {200, 3072, 17}}) {
    Matrix x = random({rows, depth});
    Matrix weight = random({columns, depth});
    // The largest sum that there can be, and an outlier.
    std::fill_n(x.values.begin(), depth, 3);
    std::fill_n(weight.values.begin(), depth, 2);
    x.values.back() = 1e5;
    const std::array in = {upload(x), bind(weight, ElementType::bf16), upload(x.rows(rows - 1, 1))};
    const Matrix out = compute([&] { return ops->linear(in[0], in[1]); });
    // Each factor is rounded by half a unit, in a row of length 45,800 or a peak of 32,767.
    const double share = std::sqrt(depth) / 32'767;
    for (std::size_t i = 0; i < out.shape.size(); ++i) {
      double sum = 0;
      for (std::size_t k = 0; k < depth; ++k) sum += x(i / columns, k) * weight(i % columns, k);
      ASSERT_NEAR(out.values[i], sum,
                  share * length_of(x, i / columns) * length_of(weight, i % columns));
    }
    EXPECT_EQ(compute([&] { return ops->linear(in[2], in[1]); }).values,
              out.rows(rows - 1, 1).values);
  }
}

// Of all sums, as a share of the lengths that random factors of deviation 1 have.
double largest_error(const Matrix& out, const Matrix& x, const Matrix& weight) {
  const auto [columns, depth] = weight.shape;
  double largest = 0;
  for (std::size_t i = 0; i < out.shape.size(); ++i) {
    double sum = 0;
    for (std::size_t k = 0; k < depth; ++k) sum += x(i / columns, k) * weight(i % columns, k);
    EXPECT_TRUE(std::isfinite(out.values[i]));
    largest = std::max(largest, std::abs(out.values[i] - sum) / std::sqrt(depth));
  }
  return largest;
}

// A factor's deviation is at least 25 units, so a sum's error has one of sqrt(2 / 12) / 25. Six of
// those are allowed.
constexpr double kCoarseError = 0.1;

TEST_P(FastKernels, ACoarseProductIsWithinItsRoundingOnAnyThreads) {
  for (const auto& [rows, depth, columns] : std::vector<std::array<std::size_t, 3>>{
           {1, 1, 2}, {5, 33, 70}, {13, 769, 200}, {200, 384, 17}, {8, 3072, 17}}) {
    const Matrix x = random({rows, depth});
    Matrix weight = random({columns, depth});
    const Matrix out = coarse_product(x, weight);
    EXPECT_LT(largest_error(out, x, weight), kCoarseError) << depth;
    EXPECT_EQ(coarse_product(x, weight, 1).values, out.values);
  }
}

TEST_P(FastKernels, ARowThatIsRoundedAloneGivesTheSameInAnyCompany) {
  const Matrix x = random({50, 384});
  Matrix weight = random({70, 384});
  const Matrix all = coarse_product(x, weight, 3, Precision::coarse_by_row);
  EXPECT_LT(largest_error(all, x, weight), kCoarseError);
  EXPECT_EQ(coarse_product(x.rows(7, 2), weight, 1, Precision::coarse_by_row).values,
            all.rows(7, 2).values);
}

TEST_P(FastKernels, ACoarseProductOfParallelRowsDoesNotOverflow) {
  constexpr std::size_t kDepth = 40;
  Matrix weight = random({150, kDepth});
  Matrix x = weight;
  // Every other row is negated, so that their mean stays small.
  for (std::size_t i = 0; i < x.values.size(); ++i) x.values[i] *= i / kDepth % 2 == 0 ? 1 : -1;
  EXPECT_LT(largest_error(coarse_product(x, weight), x, weight), kCoarseError);
}

TEST_P(FastKernels, OutliersAndAMeanCostTheBytesNoPrecision) {
  if (!cpu::has_byte_products()) GTEST_SKIP() << "this instruction set has no products of bytes";
  constexpr std::size_t kDepth = 192;
  Matrix x = random({100, kDepth}, 1, 30);
  for (std::size_t i = 7; i < x.values.size(); i += kDepth / 2) x.values[i] *= 100;
  Matrix weight = random({20, kDepth});
  const double error = largest_error(coarse_product(x, weight), x, weight);
  EXPECT_LT(error, kCoarseError);
  EXPECT_GT(error, kCoarseError / 10);

  weight.values[3] = NAN;
  EXPECT_TRUE(std::isnan(coarse_product(x, weight)(0, 0)));
}

TEST_P(FastKernels, AttentionIsWithinItsRoundingAndOfEachTextAlone) {
  for (const auto& shape :
       {std::pair<std::size_t, Heads>{256, {2, 1, 14}}, {301, {2, 2, 64}}, {257, {1, 1, 80}}}) {
    const std::size_t rows = shape.first;
    const Heads heads = shape.second;
    auto qkv = random_qkv(rows + 9, heads);
    // This query weighs all keys fully, and in one column nearly all values are the largest or the
    // smallest: the largest sums that there can be.
    std::fill_n(qkv[0].values.begin(), heads.size, 0);
    for (std::size_t row = 0; row < rows; ++row)
      qkv[2].values[row * heads.keys * heads.size] = row < rows / 2 ? 3 : -3;
    const auto attend = [&](int threads, const std::vector<std::int32_t>& lengths) {
      ops = make_cpu_ops({threads, true});
      const std::size_t count = std::reduce(lengths.begin(), lengths.end());
      const std::array in = {upload(qkv[0].rows(0, count)), upload(qkv[1].rows(0, count)),
                             upload(qkv[2].rows(0, count)), ops->upload_integers(lengths)};
      return compute([&] { return ops->attention(in[0], in[1], in[2], heads, in[3]); });
    };
    const Matrix alone = attend(1, {static_cast<std::int32_t>(rows)});
    // Weights have 14 bits, and values 10.
    expect_attention(alone, {qkv[0].rows(0, rows), qkv[1].rows(0, rows), qkv[2].rows(0, rows)},
                     heads, false, 0x1p-14);
    EXPECT_EQ(attend(3, {static_cast<std::int32_t>(rows), 9}).rows(0, rows).values, alone.values);
  }
}

TEST_P(FastKernels, ACacheOfFp16IsWithinItsRoundingAndTheSameInAnyPieces) {
  constexpr std::size_t kRows = 530;
  for (const Heads heads : {Heads{6, 2, 12}, Heads{3, 1, 64}, Heads{1, 1, 80}}) {
    ops = make_cpu_ops({1, true});
    const auto qkv = random_qkv(kRows, heads);
    const Matrix whole =
        attend_cached(*ops->make_cache({2, heads, 1, kRows}), heads, qkv, 0, kRows);
    expect_attention(whole, qkv, heads, true, 0x1p-12);

    ops = make_cpu_ops({3, true});
    const auto cache = ops->make_cache({2, heads, 1, kRows});
    EXPECT_EQ(attend_in_pieces(*cache, heads, qkv).values, whole.values);
  }
}

INSTANTIATE_TEST_SUITE_P(Unforced, FastKernels, testing::Values(0));
INSTANTIATE_TEST_SUITE_P(EachTarget, FastKernels,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

}  // namespace
}  // namespace hushpage
