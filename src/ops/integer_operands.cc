#include "ops/integer_operands.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"

namespace hushpage {
namespace {

void check_recurrent_layer(std::size_t layer, const CacheShape& cache) {
  if (layer >= cache.recurrent_layers)
    fail(ErrorCode::internal, "the cache has no recurrent layer ", layer);
}

}  // namespace

void check_rows(IntegerSpan rows, Shape table) {
  for (const std::int32_t row : rows) {
    if (static_cast<std::size_t>(row) >= table.rows)
      fail(ErrorCode::internal, "gather: row ", row, " is outside ", table);
  }
}

void check_lengths(IntegerSpan lengths, std::size_t rows) {
  if (lengths.empty() || std::ranges::min(lengths) < 1 ||
      std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}) != rows)
    fail(ErrorCode::internal, "attention: the texts' lengths do not add up to its rows");
}

void check_buckets(IntegerSpan buckets, std::size_t table_rows) {
  if (!std::ranges::is_sorted(buckets) || buckets.front() < 0 ||
      static_cast<std::size_t>(buckets.back()) >= table_rows)
    fail(ErrorCode::internal, "disentangled_attention: the buckets fall, or leave their table");
}

void check_position(std::int32_t position, std::size_t held, const CacheShape& cache) {
  if (static_cast<std::size_t>(position) != held || held == cache.positions) {
    fail(ErrorCode::internal, "cached_attention: position ", position, " does not follow the ",
         held, " held, of at most ", cache.positions);
  }
}

std::vector<SequenceRows> rows_by_sequence(IntegerSpan sequences, const CacheShape& cache) {
  std::vector<SequenceRows> runs;
  for (std::size_t row = 0; row < sequences.size(); ++row) {
    const auto sequence = static_cast<std::size_t>(sequences[row]);
    if (runs.empty() || runs.back().sequence != sequence) {
      if (sequence >= cache.sequences)
        fail(ErrorCode::internal, "the cache has no sequence ", sequence);
      if (std::ranges::count(runs, sequence, &SequenceRows::sequence) > 0)
        fail(ErrorCode::internal, "the rows of sequence ", sequence, " are split");
      runs.push_back({sequence, row});
    }
    ++runs.back().rows;
  }
  return runs;
}

void check_fits(const op::CachedAttention& attention, const CacheShape& cache) {
  if (attention.heads != cache.heads || attention.layer >= cache.layers) {
    fail(ErrorCode::internal, "cached_attention: layer ", attention.layer,
         " does not fit the cache");
  }
}

void check_fits(const op::ShortConvolution& convolution, Shape taps, const CacheShape& cache) {
  if (taps != Shape{cache.convolution_taps, cache.delta_heads.columns()})
    fail(ErrorCode::internal, "short_convolution: ", taps, " does not fit the cache");
  check_recurrent_layer(convolution.layer, cache);
}

void check_fits(const op::GatedDelta& delta, const CacheShape& cache) {
  if (delta.heads != cache.delta_heads)
    fail(ErrorCode::internal, "gated_delta: the heads do not fit the cache");
  check_recurrent_layer(delta.layer, cache);
}

// The frequency and the angle are rounded to FP32 at the steps where the reference rounds them.
void fill_rotary_table(IntegerSpan positions, std::size_t size, float theta, float* out) {
  const std::size_t half = size / 2;
  for (std::size_t i = 0; i < half; ++i) {
    const float frequency = 1 / std::pow(theta, static_cast<float>(i) / static_cast<float>(half));
    for (std::size_t row = 0; row < positions.size(); ++row) {
      const float angle = static_cast<float>(positions[row]) * frequency;
      out[row * size + i] = std::cos(angle);
      out[row * size + half + i] = std::sin(angle);
    }
  }
}

}  // namespace hushpage
