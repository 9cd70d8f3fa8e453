#pragma once

// The CPU kernels. Each is written once over Highway, and dispatches to the best instruction set
// at run time. No result depends on the number of threads or, unless its comment says so, on the
// other rows of a call.

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/thread_pool.h"
#include "ops/cpu/buffer_pool.h"
#include "ops/operation.h"

namespace hushpage::cpu {

struct Workspace {
  explicit Workspace(int thread_count) : threads(thread_count) {}
  ThreadPool threads;
  BufferPool buffers;
};

/// out = activation(x weight' + bias) * multiplier + residual. The last three may be null.
struct Product {
  const float* x = nullptr;
  std::size_t rows = 0;
  HostMatrix weight;
  float* out = nullptr;
  Activation activation = Activation::none;
  const float* bias = nullptr;
  const float* multiplier = nullptr;
  const float* residual = nullptr;
};

/// For Workload::bulk.
void multiply_packed(Workspace& workspace, const Product& product);
/// Gives the bits of multiply_packed, and is faster up to kFewRows rows. The weight must be f32.
void multiply_few_rows(Workspace& workspace, const Product& product);
inline constexpr std::size_t kFewRows = 384;
/// For Workload::step.
void multiply_streamed(Workspace& workspace, const Product& product);

/// Keys and values are kept in blocks of this many positions of one head, already packed for the
/// matrix kernel.
inline constexpr std::size_t kBlockPositions = 256;
std::size_t block_floats(std::size_t head_size);

/// Consecutive rows of one sequence, at consecutive positions.
struct RowRun {
  std::size_t first_row = 0;
  std::size_t rows = 0;
  std::size_t first_position = 0;
  /// Block b of head h begins slab_offset + h * block_floats() values into slabs[b].
  std::span<const Buffer> slabs;
  std::size_t slab_offset = 0;
};

/// As RelativePositions; without buckets, attention is plain. There must be one run, from row 0.
struct PositionTables {
  const float* queries = nullptr;
  const float* keys = nullptr;
  std::span<const std::int32_t> buckets;
};

struct AttentionTask {
  const float* queries = nullptr;
  const float* keys = nullptr;
  const float* values = nullptr;
  float* out = nullptr;
  Heads heads;
  bool causal = false;  ///< If not, each row sees the whole of its run.
  bool has_fp16_slabs = false;
  std::span<const RowRun> runs;
  PositionTables positions;
};

/// Stores each run's keys and values in its slabs, then attends.
void attend(Workspace& workspace, const AttentionTask& task);

/// Consecutive rows of one sequence, and what it remembers of its earlier ones.
struct StateRun {
  std::size_t first_row = 0, rows = 0;
  float* state = nullptr;
  std::size_t state_floats = 0, sequence = 0;
};

/// The state is the last `shape.rows - 1` rows of x, the oldest first.
struct Convolution {
  const float* x = nullptr;
  const float* taps = nullptr;
  Shape shape;  ///< Of the taps.
  StateRun run;
  float* out = nullptr;
};
void convolve(Workspace& workspace, const Convolution& task);

/// See Ops::gated_delta.
struct DeltaRule {
  const float *x = nullptr, *decay = nullptr, *strength = nullptr, *a_log = nullptr,
              *dt_bias = nullptr;
  DeltaHeads heads;
  StateRun run;
  float* out = nullptr;
};
std::size_t delta_state_floats(DeltaHeads heads);
void apply_delta_rule(Workspace& workspace, const DeltaRule& task);

/// The weight of a convolution, as `convolve_pixels` reads it.
Buffer pack_filters(const HostMatrix& weight);
/// `product.rows` counts the result's pixels. See Ops::convolve and Ops::depthwise.
void convolve_pixels(Workspace& workspace, const Product& product, const Sweep& sweep,
                     const float* packed);
void convolve_depthwise(Workspace& workspace, const Product& product, const Sweep& sweep);
void pool_pixels(Workspace& workspace, const float* x, std::size_t channels, const Sweep& sweep,
                 Pooling pooling, float* out);

/// A layer norm, or an RMS norm if `bias` is null.
struct Norm {
  const float* x = nullptr;
  Shape shape;
  const float* weight = nullptr;
  const float* bias = nullptr;
  float epsilon = 0;
  float* out = nullptr;
  float gain_offset = 0;
};
void normalize(Workspace& workspace, const Norm& norm);

void rotate_row(const float* x, std::size_t columns, const float* table_row, std::size_t turned,
                std::size_t head_size, float* out);
void gate_row(const float* x, const float* gates, std::size_t count, Activation activation,
              float* out);
void add_and_rectify(const float* a, const float* b, std::size_t count, float* out);
void widen_row(const HostMatrix& matrix, std::size_t row, float* out);
/// The first index of the largest value, or -1 if any value is not finite.
std::int32_t index_of_largest(const float* values, std::size_t count);

}  // namespace hushpage::cpu
