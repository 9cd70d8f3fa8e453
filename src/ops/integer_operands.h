#pragma once

// What every device does with the values of integer operands, which ops.cc cannot see.

#include <cstdint>
#include <span>
#include <vector>

#include "ops/ops.h"

namespace hushpage {

using IntegerSpan = std::span<const std::int32_t>;

void check_rows(IntegerSpan rows, Shape table);
void check_lengths(IntegerSpan lengths, std::size_t rows);
void check_buckets(IntegerSpan buckets, std::size_t table_rows);
/// Of a row that joins a sequence which has `held` positions.
void check_position(std::int32_t position, std::size_t held, const CacheShape& cache);

/// The rows of a pass that belong to one sequence.
struct SequenceRows {
  std::size_t sequence = 0, first_row = 0, rows = 0;
};
std::vector<SequenceRows> rows_by_sequence(IntegerSpan sequences, const CacheShape& cache);

void check_fits(const op::CachedAttention& attention, const CacheShape& cache);
void check_fits(const op::ShortConvolution& convolution, Shape taps, const CacheShape& cache);
void check_fits(const op::GatedDelta& delta, const CacheShape& cache);

/// See Ops::rotary_table.
void fill_rotary_table(IntegerSpan positions, std::size_t size, float theta, float* out);

}  // namespace hushpage
