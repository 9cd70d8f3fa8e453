#pragma once

// What the tests of operations share: random matrices, and running one operation on them.

#include <hwy/targets.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "support/helpers.h"
#include "support/tested_ops.h"

namespace hushpage {

inline constexpr double kRounding = 0x1p-24;

struct Matrix {
  Shape shape;
  std::vector<float> values;

  double operator()(std::size_t row, std::size_t column) const {
    return values[row * shape.columns + column];
  }
  Matrix rows(std::size_t first, std::size_t count) const {
    const float* start = values.data() + first * shape.columns;
    return {{count, shape.columns}, {start, start + count * shape.columns}};
  }
};

class KernelTest : public testing::TestWithParam<std::int64_t> {
 protected:
  // 0 stands for the best that each kernel has, which for integers may be a further one.
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Matrix random(Shape shape, float deviation = 1, float mean = 0) {
    std::normal_distribution<float> normal(mean, deviation);
    Matrix matrix{shape, std::vector<float>(shape.size())};
    for (float& value : matrix.values) value = normal(generator);
    return matrix;
  }

  Tensor upload(const Matrix& matrix) {
    return ops->upload_floats(matrix.values, matrix.shape.columns);
  }

  // Rounds the matrix to what `type` can hold, and binds it at an odd address.
  Tensor bind(Matrix& matrix, ElementType type) {
    const auto bytes =
        std::make_shared<std::vector<char>>(1 + matrix.values.size() * element_size(type));
    char* to = bytes->data() + 1;
    for (float& value : matrix.values) {
      auto bits = std::bit_cast<std::uint32_t>(value);
      if (type == ElementType::bf16) {
        value = std::bit_cast<float>(bits & 0xFFFF0000);
        bits >>= 16;
      } else if (type == ElementType::f16) {
        if (std::abs(value) < 0x1p-14F) bits = std::bit_cast<std::uint32_t>(0x1p-14F);
        value = std::bit_cast<float>(bits & 0xFFFFE000);
        bits = (bits >> 16 & 0x8000) | (((bits & 0x7FFFFFFF) >> 13) - ((127 - 15) << 10));
      }
      std::memcpy(to, &bits, element_size(type));
      to += element_size(type);
    }
    return ops->bind({bytes->data() + 1, matrix.shape, type}, bytes);
  }

  Tensor run(Workload workload, const std::function<Tensor()>& work, KvCache* cache = nullptr) {
    return ops->run({std::to_string(++passes), workload, {}, cache},
                    [&](std::span<const Tensor>) { return std::vector{work()}; })[0];
  }

  Matrix compute(const std::function<Tensor()>& work, Workload workload = Workload::bulk,
                 KvCache* cache = nullptr) {
    const Tensor result = run(workload, work, cache);
    return {result.shape(), ops->read_floats(result)};
  }

  // Rows from `first` on, at those positions of sequence 0.
  Matrix attend_cached(KvCache& cache, Heads heads, const std::array<Matrix, 3>& qkv,
                       std::size_t first, std::size_t count) {
    std::vector<std::int32_t> positions(count);
    std::iota(positions.begin(), positions.end(), first);
    const std::array in = {upload(qkv[0].rows(first, count)), upload(qkv[1].rows(first, count)),
                           upload(qkv[2].rows(first, count)),
                           ops->upload_integers(std::vector<std::int32_t>(count)),
                           ops->upload_integers(positions)};
    return compute(
        [&] { return ops->cached_attention(in[0], in[1], in[2], heads, 1, in[3], in[4]); },
        Workload::step, &cache);
  }

  // 530 rows, in pieces. Each follows a rejected draft, which must leave no trace.
  Matrix attend_in_pieces(KvCache& cache, Heads heads, const std::array<Matrix, 3>& qkv) {
    const auto wrong = random_qkv(qkv[0].shape.rows, heads);
    Matrix pieces{qkv[0].shape};
    std::size_t first = 0;
    for (const std::size_t count : {1, 2, 250, 1, 5, 1, 250, 3, 17}) {
      attend_cached(cache, heads, wrong, first, 12);
      cache.roll_back(0, first);
      std::ranges::copy(attend_cached(cache, heads, qkv, first, count).values,
                        std::back_inserter(pieces.values));
      first += count;
    }
    return pieces;
  }

  std::array<Matrix, 3> random_qkv(std::size_t rows, Heads heads) {
    return {random({rows, heads.queries * heads.size}, 2),
            random({rows, heads.keys * heads.size}, 2), random({rows, heads.keys * heads.size})};
  }

  std::size_t passes = 0;  // Each has its own name, or a GPU would replay the first.
  std::mt19937 generator{7};
  std::unique_ptr<Ops> ops = make_tested_ops(3);
};

inline void expect_attention(const Matrix& out, const std::array<Matrix, 3>& qkv, Heads heads,
                             bool causal, double rounding = kRounding) {
  const auto& [q, k, v] = qkv;
  const double scale = 1 / std::sqrt(heads.size);
  for (std::size_t i = 0; i < q.shape.rows * heads.queries; i += 5) {
    const std::size_t row = i / heads.queries;
    const std::size_t query = i % heads.queries * heads.size;
    const std::size_t shared = i % heads.queries / (heads.queries / heads.keys) * heads.size;
    std::vector<double> sums(heads.size);
    double total = 0;
    double score_size = 0;
    double value_size = 0;
    for (std::size_t key = 0; key < (causal ? row + 1 : k.shape.rows); ++key) {
      double score = 0;
      double size = 0;
      for (std::size_t d = 0; d < heads.size; ++d) {
        score += q(row, query + d) * k(key, shared + d) * scale;
        size += std::abs(q(row, query + d) * k(key, shared + d)) * scale;
        value_size = std::max(value_size, std::abs(v(key, shared + d)));
      }
      score_size = std::max(score_size, size);
      total += std::exp(score);
      for (std::size_t d = 0; d < heads.size; ++d) sums[d] += std::exp(score) * v(key, shared + d);
    }
    // A score's error becomes a weight's relative error.
    for (std::size_t d = 0; d < heads.size; ++d) {
      ASSERT_NEAR(out(row, query + d), sums[d] / total,
                  rounding * value_size * (16 + 2 * score_size))
          << "row " << row;
    }
  }
}

}  // namespace hushpage
