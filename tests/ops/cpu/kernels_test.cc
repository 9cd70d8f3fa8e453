// Each kernel, on each instruction set of this machine, against its definition in double precision.

#include <numbers>

#include "support/kernel_test.h"

namespace hushpage {
namespace {

constexpr const char* kNoFixedOrder = "a GPU's order of summation depends on the number of rows";

double activate(Activation activation, double x) {
  if (activation == Activation::silu) return x / (1 + std::exp(-x));
  if (activation == Activation::none) return x;
  if (activation == Activation::sigmoid) return 1 / (1 + std::exp(-x));
  if (activation == Activation::relu) return std::max(x, 0.0);
  if (activation == Activation::gelu) return x / 2 * std::erfc(-x / std::numbers::sqrt2);
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

using Kernels = KernelTest;

// A sum's error grows with the sum of its terms' sizes, and with the root of their number.
void expect_product(const Matrix& out, const Matrix& x, const Matrix& weight) {
  for (std::size_t i = 0; i < out.shape.size(); ++i) {
    double sum = 0;
    double size = 0;
    for (std::size_t k = 0; k < x.shape.columns; ++k) {
      const double term = x(i / out.shape.columns, k) * weight(i % out.shape.columns, k);
      sum += term;
      size += std::abs(term);
    }
    ASSERT_NEAR(out.values[i], sum, 2 * kRounding * size * std::sqrt(x.shape.columns))
        << out.shape << " at " << i;
  }
}

TEST_P(Kernels, Linear) {
  for (const auto& [rows, depth, columns] :
       std::vector<std::array<std::size_t, 3>>{{1, 1, 2},
                                               {2, 7, 3},
                                               {3, 64, 16},
                                               {4, 100, 33},
                                               {5, 769, 97},
                                               {13, 1600, 130},
                                               {200, 33, 20}}) {
    for (const ElementType type : {ElementType::bf16, ElementType::f16, ElementType::f32}) {
      const Matrix x = random({rows, depth});
      Matrix weight = random({columns, depth});
      const std::array in = {upload(x), bind(weight, type)};
      for (const Workload workload : {Workload::bulk, Workload::step}) {
        expect_product(compute([&] { return ops->linear(in[0], in[1]); }, workload), x, weight);
      }
    }
  }
}

TEST_P(Kernels, Epilogues) {
  const Shape shape{9, 107};
  Matrix weight = random({shape.columns, 800}, 0.2F);
  Matrix bias = random({1, shape.columns});
  bias.values[0] = 500;  // Far past where an exponential overflows.
  bias.values[1] = -500;
  const Matrix multiplier = random(shape);
  const Matrix residual = random(shape);
  const std::array in = {upload(random({shape.rows, 800})), bind(weight, ElementType::bf16),
                         bind(bias, ElementType::bf16), upload(multiplier), upload(residual)};
  for (const Workload workload : {Workload::bulk, Workload::step}) {
    const Matrix sums = compute([&] { return ops->linear(in[0], in[1]); }, workload);
    for (const Activation activation : {Activation::none, Activation::gelu, Activation::gelu_tanh,
                                        Activation::relu, Activation::silu}) {
      const Matrix out = compute(
          [&] {
            return ops->linear(in[0], in[1], in[2], {activation, in[3], in[4]});
          },
          workload);
      for (std::size_t i = 0; i < shape.size(); ++i) {
        const double x = static_cast<double>(sums.values[i]) + bias.values[i % shape.columns];
        ASSERT_NEAR(
            out.values[i], activate(activation, x) * multiplier.values[i] + residual.values[i],
            8 * kRounding * (std::abs(x * multiplier.values[i]) + std::abs(residual.values[i])));
      }
    }
  }
}

TEST_P(Kernels, TheKernelForFewRowsGivesTheBitsOfTheOneForMany) {
  if (tests_a_gpu()) GTEST_SKIP() << kNoFixedOrder;
  const Matrix x = random({500, 1601});
  Matrix weight = random({107, 1601});
  const Tensor bound = bind(weight, ElementType::f32);
  const auto product = [&](const Matrix& rows) {
    const Tensor uploaded = upload(rows);
    return compute([&] { return ops->linear(uploaded, bound, {}, {Activation::gelu}); });
  };
  const Matrix all = product(x);
  for (const std::size_t count : {1, 8, 9, 50, 97, 200}) {
    EXPECT_EQ(product(x.rows(3, count)).values, all.rows(3, count).values) << count;
  }
}

double dot(const Matrix& a, std::size_t a_row, const Matrix& b, std::size_t b_row, std::size_t head,
           std::size_t size) {
  double sum = 0;
  for (std::size_t k = head * size; k < (head + 1) * size; ++k) sum += a(a_row, k) * b(b_row, k);
  return sum;
}

TEST_P(Kernels, DisentangledAttention) {
  const Heads heads{2, 2, 10};
  for (const std::size_t length : {1, 7, 140, 300}) {
    const auto qkv = random_qkv(length, heads);
    const auto tables = random_qkv(3 * length, heads);
    // Buckets that repeat and skip, as no model's do.
    std::vector<std::int32_t> buckets(2 * length - 1);
    for (std::int32_t& bucket : buckets)
      bucket = static_cast<std::int32_t>(generator() % (3 * length));
    std::ranges::sort(buckets);
    const std::array in = {upload(qkv[0]),    upload(qkv[1]),    upload(qkv[2]),
                           upload(tables[0]), upload(tables[1]), ops->upload_integers(buckets)};
    const Matrix out = compute([&] {
      return ops->disentangled_attention(in[0], in[1], in[2], heads, {in[3], in[4], in[5]});
    });
    for (std::size_t index = 0; index < length * heads.queries; ++index) {
      const std::size_t i = index / heads.queries;
      const std::size_t head = index % heads.queries;
      std::vector<double> sums(heads.size + 1);
      for (std::size_t j = 0; j < length; ++j) {
        const std::size_t bucket = buckets[length - 1 + i - j];
        const double weight = std::exp((dot(qkv[0], i, qkv[1], j, head, heads.size) +
                                        dot(qkv[0], i, tables[1], bucket, head, heads.size) +
                                        dot(qkv[1], j, tables[0], bucket, head, heads.size)) /
                                       std::sqrt(3.0 * 10));
        for (std::size_t k = 0; k < heads.size; ++k)
          sums[k] += weight * qkv[2](j, head * heads.size + k);
        sums.back() += weight;
      }
      // Scores reach 20, and each of their roundings moves a weight by as much.
      for (std::size_t k = 0; k < heads.size; ++k)
        ASSERT_NEAR(out(i, head * heads.size + k), sums[k] / sums.back(), 200 * kRounding);
    }
  }
}

// One head's outputs, by the rule as its paper writes it.
std::vector<double> delta_rule(const Matrix& x, const std::array<Matrix, 4>& gates,
                               DeltaHeads heads, std::size_t head) {
  const std::size_t size = heads.key_size;
  std::vector<double> state(size * heads.value_size);
  std::vector<double> out;
  for (std::size_t t = 0; t < x.shape.rows; ++t) {
    const std::size_t query = head / (heads.values / heads.keys);
    const auto unit = [&](std::size_t which, std::size_t i) {
      return x(t, which * size + i) / std::sqrt(dot(x, t, x, t, which, size) + 1e-6);
    };
    const double decay = std::exp(-std::exp(gates[2](0, head)) *
                                  std::log1p(std::exp(gates[0](t, head) + gates[3](0, head))));
    for (std::size_t j = 0; j < heads.value_size; ++j) {
      double* column = &state[j * size];
      double error = x(t, 2 * heads.keys * size + head * heads.value_size + j);
      for (std::size_t i = 0; i < size; ++i)
        error -= (column[i] *= decay) * unit(heads.keys + query, i);
      out.push_back(0);
      for (std::size_t i = 0; i < size; ++i) {
        column[i] +=
            activate(Activation::sigmoid, gates[1](t, head)) * unit(heads.keys + query, i) * error;
        out.back() += column[i] * unit(query, i) / std::sqrt(size);
      }
    }
  }
  return out;
}

TEST_P(Kernels, ConvolutionAndDeltaRuleInOneRunOrInSteps) {
  const DeltaHeads heads{2, 11, 4, 37};
  const std::size_t rows = 70;
  // At the smaller scale, the epsilon under the lengths' roots decides the result.
  for (const float scale : {1.0F, 1e-3F}) {
    const Matrix x = random({rows, heads.columns()}, scale);
    const Matrix taps = random({4, heads.columns()}, 0.5F);
    const std::array gates = {random({rows, 4}), random({rows, 4}), random({1, 4}, 1, -2),
                              random({1, 4})};
    const auto run_in = [&](const std::vector<std::size_t>& counts) {
      const auto cache = ops->make_cache({1, {1, 1, 8}, 2, rows, 2, heads, 4});
      std::array<Matrix, 2> all = {Matrix{x.shape}, Matrix{{rows, 4 * heads.value_size}}};
      std::size_t first = 0;
      for (const std::size_t count : counts) {
        const std::array in = {upload(x.rows(first, count)), upload(taps),
                               ops->upload_integers(std::vector<std::int32_t>(count, 1))};
        const DeltaGates gate{upload(gates[0].rows(first, count)),
                              upload(gates[1].rows(first, count)), upload(gates[2]),
                              upload(gates[3])};
        const Matrix mixed = compute([&] { return ops->short_convolution(in[0], in[1], 1, in[2]); },
                                     Workload::bulk, cache.get());
        const Matrix read = compute([&] { return ops->gated_delta(in[0], gate, heads, 1, in[2]); },
                                    Workload::bulk, cache.get());
        all[0].values.insert(all[0].values.end(), mixed.values.begin(), mixed.values.end());
        all[1].values.insert(all[1].values.end(), read.values.begin(), read.values.end());
        first += count;
      }
      return all;
    };
    const auto whole = run_in({rows});
    const auto stepped = run_in({1, 2, 66, 1});
    EXPECT_EQ(whole[0].values, stepped[0].values);
    EXPECT_EQ(whole[1].values, stepped[1].values);
    for (std::size_t i = 0; i < x.shape.size(); ++i) {
      const std::size_t row = i / heads.columns();
      double sum = 0;
      for (std::size_t back = 0; back <= std::min<std::size_t>(row, 3); ++back)
        sum += taps(3 - back, i % heads.columns()) * x(row - back, i % heads.columns());
      ASSERT_NEAR(whole[0].values[i], activate(Activation::silu, sum), 32 * kRounding * scale);
    }
    for (std::size_t head = 0; head < heads.values; ++head) {
      const std::vector<double> expected = delta_rule(x, gates, heads, head);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        ASSERT_NEAR(whole[1](i / heads.value_size, head * heads.value_size + i % heads.value_size),
                    expected[i], 32 * kRounding * scale);
      }
    }
  }
}

TEST_P(Kernels, SpanSumsAndTranspose) {
  Matrix starts = random({19, 21});
  const Matrix ends = random({19, 21});
  const Tensor stored = bind(starts, ElementType::bf16);
  const std::array in = {upload(starts), upload(ends)};
  const Matrix sums = compute([&] { return ops->span_sums(in[0], in[1], 3); });
  const Matrix turned = compute([&] { return ops->transpose(stored); });
  for (std::size_t i = 0; i < sums.shape.size(); ++i) {
    const std::size_t row = i / 21 / 3;
    const std::size_t end = std::min<std::size_t>(row + i / 21 % 3, 18);
    ASSERT_EQ(sums.values[i],
              std::max(0.0F, static_cast<float>(starts(row, i % 21) + ends(end, i % 21))));
    ASSERT_EQ(turned(i % 21, row), starts(row, i % 21));
  }
}

TEST_P(Kernels, AProductsBitsDependOnNeitherThreadsNorOtherRows) {
  if (tests_a_gpu()) GTEST_SKIP() << kNoFixedOrder;
  const Matrix x = random({211, 900});
  Matrix weight = random({101, 900});
  for (const Workload workload : {Workload::bulk, Workload::step}) {
    const auto multiply = [&](int threads, const Matrix& rows) {
      ops = make_tested_ops(threads);
      const std::array in = {upload(rows), bind(weight, ElementType::bf16)};
      return compute(
          [&] { return ops->linear(in[0], in[1], {}, {.activation = Activation::silu}); },
          workload);
    };
    const Matrix whole = multiply(1, x);
    EXPECT_EQ(multiply(5, x).values, whole.values);
    for (std::size_t count = 1; count <= 7; ++count) {
      EXPECT_EQ(multiply(2, x.rows(10, count)).values, whole.rows(10, count).values);
    }
  }
}

TEST_P(Kernels, Norms) {
  // The last mean is that of granite-docling's first token, which FP16 cannot hold.
  for (const auto& [columns, mean] :
       {std::pair<std::size_t, float>{1, 0}, {43, 0}, {768, 30}, {576, 1.2e5F}}) {
    const Matrix x = random({35, columns}, 1 + mean / 30, mean);
    Matrix gain = random({1, columns});
    Matrix bias = random({1, columns});
    const std::array in = {upload(x), bind(gain, ElementType::bf16), bind(bias, ElementType::f16)};
    for (const bool is_centred : {true, false}) {
      const Matrix out = compute([&] {
        return is_centred ? ops->layer_norm(in[0], in[1], in[2], 0.01F)
                          : ops->rms_norm(in[0], in[1], 0.01F);
      });
      const auto count = static_cast<double>(x.shape.columns);
      for (std::size_t row = 0; row < x.shape.rows; ++row) {
        const std::vector<float> values = x.rows(row, 1).values;
        const double centre =
            is_centred ? std::accumulate(values.begin(), values.end(), 0.0) / count : 0;
        double squares = 0;
        for (const double value : values) squares += (value - centre) * (value - centre);
        const double scale = 1 / std::sqrt(squares / count + 0.01);
        for (std::size_t i = 0; i < values.size(); ++i) {
          const double shift = is_centred ? bias.values[i] : 0;
          const double size =
              (std::abs(values[i]) + std::abs(centre)) * scale * std::abs(gain.values[i]) +
              std::abs(shift);
          ASSERT_NEAR(out(row, i), (values[i] - centre) * scale * gain.values[i] + shift,
                      2 * kRounding * size * (2 + std::sqrt(count)));
        }
      }
    }
  }
}

TEST_P(Kernels, Rotary) {
  const std::vector<std::int32_t> positions = {0, 1, 700, 8191};
  for (const std::size_t size : {2, 12, 64}) {
    const Matrix x = random({positions.size(), 3 * size});
    const std::array in = {upload(x), ops->upload_integers(positions)};
    const Matrix out =
        compute([&] { return ops->rotate(in[0], ops->rotary_table(in[1], size, 1e5F)); });
    for (std::size_t i = 0; i < x.values.size(); ++i) {
      const std::size_t half = size / 2;
      const double angle =
          positions[i / (3 * size)] *
          std::pow(1e5, -static_cast<double>(i % half) / static_cast<double>(half));
      const double other = i % size < half ? -x.values[i + half] : x.values[i - half];
      // The angle itself is rounded to FP32, as the reference's is.
      ASSERT_NEAR(out.values[i], x.values[i] * std::cos(angle) + other * std::sin(angle),
                  (4 + 12 * angle) * kRounding * (std::abs(x.values[i]) + std::abs(other)));
    }
  }
}

TEST_P(Kernels, Attention) {
  for (const auto& shape : {std::pair<std::size_t, Heads>{1, {1, 1, 2}},
                            {37, {3, 3, 14}},
                            {300, {2, 2, 64}},
                            {520, {2, 1, 80}}}) {
    const auto qkv = random_qkv(shape.first, shape.second);
    const std::array in = {upload(qkv[0]), upload(qkv[1]), upload(qkv[2])};
    expect_attention(compute([&] { return ops->attention(in[0], in[1], in[2], shape.second); }),
                     qkv, shape.second, false);
  }
}

TEST_P(Kernels, CachedAttentionIsCausalAndTheSameInAnyPieces) {
  constexpr std::size_t kRows = 530;
  for (const Heads heads : {Heads{6, 2, 12}, Heads{3, 1, 64}}) {
    ops = make_tested_ops(1);
    const auto qkv = random_qkv(kRows, heads);
    const Matrix whole =
        attend_cached(*ops->make_cache({2, heads, 1, kRows}), heads, qkv, 0, kRows);
    expect_attention(whole, qkv, heads, true);

    ops = make_tested_ops(3);
    const auto cache = ops->make_cache({2, heads, 1, kRows});
    const Matrix pieces = attend_in_pieces(*cache, heads, qkv);
    expect_attention(pieces, qkv, heads, true);
    if (!tests_a_gpu()) {
      EXPECT_EQ(pieces.values, whole.values);
    }
    EXPECT_THAT([&] { attend_cached(*cache, heads, qkv, 5, 1); },
                fails_with(ErrorCode::internal, "position 5 does not follow"));
  }
}

TEST_P(Kernels, GatherConcatenateAndReshape) {
  for (const ElementType type : {ElementType::bf16, ElementType::f16, ElementType::f32}) {
    Matrix table = random({5, 37});
    const std::array in = {bind(table, type), ops->upload_integers(std::vector{4, 4}),
                           ops->upload_integers(std::vector{0})};
    const Matrix out = compute([&] {
      return ops->reshape(
          ops->concatenate(std::array{ops->gather(in[0], in[1]), ops->gather(in[0], in[2])}), 3);
    });
    ASSERT_EQ(out.shape, (Shape{37, 3}));
    for (std::size_t i = 0; i < out.values.size(); ++i)
      ASSERT_EQ(out.values[i], table(i < 74 ? 4 : 0, i % 37));
  }
}

TEST_P(Kernels, GreedyTokenTakesTheFirstOfEqualsAndNoticesDamage) {
  Matrix head = random({1003, 40});
  std::copy_n(&head.values[40 * std::size_t{17}], 40, &head.values[40 * std::size_t{900}]);
  const Tensor bound = bind(head, ElementType::bf16);
  Matrix hidden{{4, 40}};
  for (const std::size_t row : {900, 1002, 0, 5}) {
    for (const float value : head.rows(row, 1).values) hidden.values.push_back(value);
  }
  hidden.values.back() = NAN;
  const Tensor x = upload(hidden);
  EXPECT_THAT(ops->read_integers(run(Workload::step, [&] { return ops->greedy_token(x, bound); })),
              testing::ElementsAre(17, 1002, 0, -1));
}

TEST_P(Kernels, TheEightBitHeadChoosesAsTheExactOneAmongNearTies) {
  constexpr std::size_t kDepth = 75;
  Matrix head = random({3000, kDepth});
  // Groups of ten rows that differ by less than eight bits can tell.
  const Matrix noise = random(head.shape, 1e-4F);
  for (std::size_t i = 0; i < head.values.size(); ++i)
    head.values[i] = head.values[i / (10 * kDepth) * 10 * kDepth + i % kDepth] + noise.values[i];
  Matrix hidden = random({41, kDepth});
  std::fill_n(hidden.values.begin(), kDepth, 0);
  for (std::size_t i = kDepth; i < 2 * kDepth; ++i) hidden.values[i] *= 1e-25F;
  hidden.values.back() = 1e5;
  const std::array in = {upload(hidden), bind(head, ElementType::f32)};
  const Matrix logits = compute([&] { return ops->linear(in[0], in[1]); }, Workload::step);
  const std::vector<std::int32_t> tokens =
      ops->read_integers(run(Workload::step, [&] { return ops->greedy_token(in[0], in[1]); }));
  for (std::size_t row = 0; row < tokens.size(); ++row) {
    const std::vector<float> own = logits.rows(row, 1).values;
    EXPECT_EQ(tokens[row], std::ranges::max_element(own) - own.begin()) << row;
  }
}

TEST_P(Kernels, PackedTextsAttendAsEachDoesAlone) {
  const Heads heads{2, 2, 16};
  const std::array<Matrix, 3> qkv = random_qkv(300, heads);
  const auto attend = [&](std::size_t first, const std::vector<std::int32_t>& lengths) {
    const std::size_t rows = std::reduce(lengths.begin(), lengths.end());
    const std::array in = {upload(qkv[0].rows(first, rows)), upload(qkv[1].rows(first, rows)),
                           upload(qkv[2].rows(first, rows)), ops->upload_integers(lengths)};
    return compute([&] { return ops->attention(in[0], in[1], in[2], heads, in[3]); });
  };
  const Matrix packed = attend(0, {1, 270, 29});
  for (const auto& [first, rows] : {std::pair{1, 270}, {271, 29}}) {
    expect_attention(packed.rows(first, rows),
                     {qkv[0].rows(first, rows), qkv[1].rows(first, rows), qkv[2].rows(first, rows)},
                     heads, false);
    if (tests_a_gpu()) continue;
    EXPECT_EQ(packed.rows(first, rows).values, attend(first, {rows}).values);
  }
}

INSTANTIATE_TEST_SUITE_P(Unforced, Kernels, testing::Values(0));
INSTANTIATE_TEST_SUITE_P(EachTarget, Kernels,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

}  // namespace
}  // namespace hushpage
