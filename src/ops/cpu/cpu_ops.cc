#include "ops/cpu/cpu_ops.h"

#include <hwy/targets.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "base/arithmetic.h"
#include "base/fail.h"
#include "base/platform.h"
#include "ops/cpu/cpu_cache.h"
#include "ops/cpu/kernels.h"
#include "ops/cpu/rounded_weights.h"
#include "ops/integer_operands.h"

namespace hushpage {
namespace cpu {
namespace {

struct CpuStorage final : Tensor::Storage {
  CpuStorage(const void* values, ElementType stored_type, std::shared_ptr<const void> keeper)
      : data(values), type(stored_type), owner(std::move(keeper)) {}
  const void* data;
  ElementType type;
  std::shared_ptr<const void> owner;
  bool is_weight = false;
  Buffer packed;                        // Of a convolution's weight, from its first use.
  std::map<Precision, ByteRows> bytes;  // Queries, keys and values are made from the same rows.
};

HostMatrix matrix_of(const Tensor& tensor) {
  const auto& storage = static_cast<const CpuStorage&>(*tensor.storage());
  return {storage.data, tensor.shape(), storage.type};
}

const float* floats_of(const Tensor& tensor) {
  return tensor ? static_cast<const float*>(matrix_of(tensor).data) : nullptr;
}

std::span<const std::int32_t> integers_of(const Tensor& tensor) {
  return {static_cast<const std::int32_t*>(matrix_of(tensor).data), tensor.shape().size()};
}

Tensor tensor_of(Buffer buffer, Shape shape, ElementType type) {
  const float* data = buffer.get();
  return {std::make_shared<CpuStorage>(data, type, std::move(buffer)), shape, type};
}

// Computes one operation into `out`.
struct Evaluator {
  Workspace& workspace;
  RoundedWeights& rounded;
  bool is_fast;
  const Pass& pass;
  const std::vector<Tensor>& in;
  Shape shape;
  float* out;

  template <typename Work>
  void for_each_row(const Work& work) const {
    constexpr std::size_t kTaskRows = 32;
    workspace.threads.run(divide_up(shape.rows, kTaskRows), [&](std::size_t task, std::size_t) {
      for (std::size_t row = task * kTaskRows; row < std::min((task + 1) * kTaskRows, shape.rows);
           ++row)
        work(row);
    });
  }

  CpuCache& cache() const {
    auto* own = dynamic_cast<CpuCache*>(pass.cache);
    if (own == nullptr) fail(ErrorCode::internal, "the pass has no cache");
    return *own;
  }

  // A layer on a pass's own input, such as the pixels, is cheap, and its errors grow in all others.
  bool may_round() const {
    return is_fast && static_cast<const CpuStorage&>(*in[1].storage()).is_weight &&
           std::ranges::count(pass.inputs, in[0].storage(), &Tensor::storage) == 0;
  }

  void multiply(const Product& product, Precision precision) const {
    if (may_round()) {
      const Bits bits =
          precision != Precision::fine && has_byte_products() ? Bits::eight : Bits::sixteen;
      const RoundedWeight& weight = rounded.of(workspace, in[1], product.weight, bits);
      if (bits == Bits::sixteen) {
        multiply_rounded(workspace, product, weight);
        return;
      }
      auto& known = static_cast<CpuStorage&>(*in[0].storage()).bytes;
      if (!known.contains(precision))
        known[precision] = round_rows_to_bytes(workspace, product.x, in[0].shape(), precision);
      return multiply_bytes(workspace, product, known[precision], weight);
    }
    if (pass.workload == Workload::step) return multiply_streamed(workspace, product);
    const bool packs_rows = product.weight.type == ElementType::f32 && product.rows <= kFewRows;
    (packs_rows ? multiply_few_rows : multiply_packed)(workspace, product);
  }

  void operator()(const op::Linear& linear) const {
    multiply({floats_of(in[0]), shape.rows, matrix_of(in[1]), out, linear.activation,
              floats_of(in[2]), floats_of(in[3]), floats_of(in[4])},
             linear.precision);
  }

  void operator()(const op::LayerNorm& norm) const {
    normalize(workspace,
              {floats_of(in[0]), shape, floats_of(in[1]), floats_of(in[2]), norm.epsilon, out});
  }

  void operator()(const op::RmsNorm& norm) const {
    const Shape heads{shape.size() / in[1].columns(), in[1].columns()};
    normalize(workspace, {floats_of(in[0]), heads, floats_of(in[1]), nullptr, norm.epsilon, out,
                          norm.gain_offset});
  }

  void operator()(const op::RotaryTable& rotary) const {
    fill_rotary_table(integers_of(in[0]), shape.columns, rotary.theta, out);
  }

  void operator()(const op::Rotate& rotate) const {
    const std::size_t turned = in[1].columns();
    for_each_row([&](std::size_t row) {
      const std::size_t first = row * shape.columns;
      if (turned < rotate.head_size)
        std::copy_n(floats_of(in[0]) + first, shape.columns, out + first);
      rotate_row(floats_of(in[0]) + first, shape.columns, floats_of(in[1]) + row * turned, turned,
                 rotate.head_size, out + first);
    });
  }

  AttentionTask attention_from(std::size_t row, Heads heads) const {
    const std::size_t queries = row * shape.columns;
    const std::size_t keys = row * in[1].columns();
    return {floats_of(in[0]) + queries, floats_of(in[1]) + keys, floats_of(in[2]) + keys,
            out + queries, heads};
  }

  void attend_within_texts(Heads heads, const Tensor& lengths,
                           PositionTables positions = {}) const {
    const std::array whole = {static_cast<std::int32_t>(shape.rows)};
    const std::span<const std::int32_t> texts = lengths ? integers_of(lengths) : whole;
    check_lengths(texts, shape.rows);
    const std::span<const std::int32_t> buckets = positions.buckets;
    std::size_t first = 0;
    for (const std::size_t rows : texts) {
      AttentionTask task = attention_from(std::exchange(first, first + rows), heads);
      if (is_fast && buckets.empty() && rows >= kFewestRoundedKeys) {
        attend_rounded(workspace, task, rows);
        continue;
      }
      std::vector<Buffer> slabs(divide_up(rows, kBlockPositions));
      for (Buffer& slab : slabs)
        slab = workspace.buffers.take(heads.keys * block_floats(heads.size));
      if (!buckets.empty()) positions.buckets = buckets.subspan(shape.rows - rows, 2 * rows - 1);
      const RowRun text{0, rows, 0, slabs, 0};
      task.runs = {&text, 1};
      task.positions = positions;
      attend(workspace, task);
    }
  }

  void operator()(const op::Attention& attention) const {
    attend_within_texts(attention.heads, in[3]);
  }

  void operator()(const op::DisentangledAttention& attention) const {
    const std::span<const std::int32_t> buckets = integers_of(in[5]);
    check_buckets(buckets, in[3].rows());
    attend_within_texts(attention.heads, in[6], {floats_of(in[3]), floats_of(in[4]), buckets});
  }

  void operator()(const op::CachedAttention& attention) const {
    const std::vector<RowRun> runs =
        cache().append(attention, integers_of(in[3]), integers_of(in[4]));
    AttentionTask task = attention_from(0, attention.heads);
    task.causal = true;
    task.has_fp16_slabs = cache().is_fp16();
    task.runs = runs;
    attend(workspace, task);
  }

  // Of a step's rows, all but the first may be wrong guesses.
  void advance(const std::vector<StateRun>& runs, const CpuCache::Advance& work) const {
    for (const StateRun& run : runs) {
      if (pass.workload == Workload::step && run.rows > 1)
        cache().keep_way_back(workspace, run, shape, work);
      work(workspace, run, out);
    }
  }

  void operator()(const op::ShortConvolution& convolution) const {
    advance(cache().histories(convolution.layer, in[1].shape(), integers_of(in[2])),
            [held = in](Workspace& space, const StateRun& run, float* to) {
              convolve(space, {floats_of(held[0]), floats_of(held[1]), held[1].shape(), run, to});
            });
  }

  void operator()(const op::GatedDelta& delta) const {
    advance(cache().states(delta, integers_of(in[5])),
            [held = in, delta](Workspace& space, const StateRun& run, float* to) {
              apply_delta_rule(space,
                               {floats_of(held[0]), floats_of(held[1]), floats_of(held[2]),
                                floats_of(held[3]), floats_of(held[4]), delta.heads, run, to});
            });
  }

  void operator()(const op::Gate& gate) const {
    for_each_row([&](std::size_t row) {
      const std::size_t first = row * shape.columns;
      gate_row(floats_of(in[0]) + first, floats_of(in[1]) + first, shape.columns, gate.activation,
               out + first);
    });
  }

  void operator()(const op::Columns& slice) const {
    const std::size_t groups = shape.columns / slice.count;
    for_each_row([&](std::size_t row) {
      for (std::size_t group = row * groups; group < (row + 1) * groups; ++group) {
        std::copy_n(floats_of(in[0]) + group * slice.period + slice.first, slice.count,
                    out + group * slice.count);
      }
    });
  }

  void operator()(const op::Add&) const {
    for_each_row([&](std::size_t row) {
      const std::size_t first = row * shape.columns;
      const float* a = floats_of(in[0]) + first;
      std::transform(a, a + shape.columns, floats_of(in[1]) + first, out + first, std::plus<>());
    });
  }

  void operator()(const op::GruStep&) const {
    const std::size_t width = shape.columns;
    const float* input = floats_of(in[0]);
    const auto sigmoid = [](float x) { return 1 / (1 + std::exp(-x)); };
    workspace.threads.run(shape.rows, [&](std::size_t row, std::size_t) {
      const float* hidden = floats_of(in[1]) + row * 3 * width;
      const float* state = floats_of(in[2]) + row * width;
      for (std::size_t i = 0; i < width; ++i) {
        const float reset = sigmoid(input[i] + hidden[i]);
        const float update = sigmoid(input[width + i] + hidden[width + i]);
        const float fresh = std::tanh(input[2 * width + i] + reset * hidden[2 * width + i]);
        out[row * width + i] = (1 - update) * fresh + update * state[i];
      }
    });
  }

  void operator()(const op::SpanSums& spans) const {
    const std::size_t width = shape.columns;
    workspace.threads.run(in[0].rows(), [&](std::size_t start, std::size_t) {
      for (std::size_t w = 0; w < spans.widths; ++w) {
        const std::size_t end = std::min(start + w, in[0].rows() - 1);
        add_and_rectify(floats_of(in[0]) + start * width, floats_of(in[1]) + end * width, width,
                        out + (start * spans.widths + w) * width);
      }
    });
  }

  // A cache line of each result row at a time.
  void operator()(const op::Transpose&) const {
    constexpr std::size_t kBand = 16;
    const Buffer band = workspace.buffers.take(kBand * shape.rows);
    for (std::size_t first = 0; first < shape.columns; first += kBand) {
      const std::size_t count = std::min(kBand, shape.columns - first);
      for (std::size_t i = 0; i < count; ++i) {
        widen_row(matrix_of(in[0]), first + i, band.get() + i * shape.rows);
      }
      for (std::size_t row = 0; row < shape.rows; ++row) {
        for (std::size_t i = 0; i < count; ++i) {
          out[row * shape.columns + first + i] = band.get()[i * shape.rows + row];
        }
      }
    }
  }

  void operator()(const op::Gather&) const {
    check_rows(integers_of(in[1]), in[0].shape());
    for_each_row([&](std::size_t row) {
      widen_row(matrix_of(in[0]), integers_of(in[1])[row], out + row * shape.columns);
    });
  }

  void copy_operands() const {
    float* to = out;
    for (const Tensor& part : in) to = std::copy_n(floats_of(part), part.shape().size(), to);
  }
  void operator()(const op::Concatenate&) const { copy_operands(); }
  void operator()(const op::Reshape&) const { copy_operands(); }

  void operator()(const op::GreedyToken&) const {
    const HostMatrix head = matrix_of(in[1]);
    std::vector<std::int32_t> tokens(shape.rows);
    find_greedy_tokens(workspace, floats_of(in[0]), head,
                       rounded.of(workspace, in[1], head, Bits::eight_in_weight), tokens);
    std::memcpy(out, tokens.data(), tokens.size() * sizeof tokens[0]);
  }

  Product filter_with(Activation activation) const {
    return {floats_of(in[0]), shape.rows,       matrix_of(in[1]), out,
            activation,       floats_of(in[2]), nullptr,          floats_of(in[3])};
  }

  void operator()(const op::Convolve& filter) const {
    Buffer& packed = static_cast<CpuStorage&>(*in[1].storage()).packed;
    if (!packed) packed = pack_filters(matrix_of(in[1]));
    convolve_pixels(workspace, filter_with(filter.activation), filter.sweep, packed.get());
  }

  void operator()(const op::Depthwise& filter) const {
    convolve_depthwise(workspace, filter_with(filter.activation), filter.sweep);
  }

  void operator()(const op::Pool& pool) const {
    pool_pixels(workspace, floats_of(in[0]), shape.columns, pool.sweep, pool.pooling, out);
  }

  void operator()(const op::Enlarge& enlarge) const {
    const std::size_t width = enlarge.from.width * enlarge.factor;
    for_each_row([&](std::size_t row) {
      const std::size_t source =
          row / width / enlarge.factor * enlarge.from.width + row % width / enlarge.factor;
      const float* from = floats_of(in[0]) + source * shape.columns;
      float* to = out + row * shape.columns;
      if (in[1]) {
        std::transform(from, from + shape.columns, floats_of(in[1]) + row * shape.columns, to,
                       std::plus<>());
      } else {
        std::copy_n(from, shape.columns, to);
      }
    });
  }

  void operator()(const op::Excite& excite) const {
    std::vector<float> factors(floats_of(in[1]), floats_of(in[1]) + shape.columns);
    for (float& factor : factors)
      factor = excite.base + std::clamp(excite.slope * factor + 0.5F, 0.0F, 1.0F);
    for_each_row([&](std::size_t row) {
      const std::size_t first = row * shape.columns;
      std::transform(factors.begin(), factors.end(), floats_of(in[0]) + first, out + first,
                     std::multiplies<>());
    });
  }

  void operator()(const op::JoinColumns&) const {
    for_each_row([&](std::size_t row) {
      float* to = out + row * shape.columns;
      for (const Tensor& part : in)
        to = std::copy_n(floats_of(part) + row * part.columns(), part.columns(), to);
    });
  }
};

class CpuOps final : public Ops {
 public:
  explicit CpuOps(const Compute& compute)
      : workspace_(compute.threads),
        rounded_(compute.weights_folder != nullptr ? compute.weights_folder() : ""),
        is_fast_(compute.is_fast) {}

  Tensor bind(const HostMatrix& weight, std::shared_ptr<const void> owner) override {
    if (weight.shape.rows > 1) {
      auto storage = std::make_shared<CpuStorage>(weight.data, weight.type, std::move(owner));
      storage->is_weight = true;
      return {std::move(storage), weight.shape, weight.type};
    }
    // Biases and norm gains are tiny, and widening them here keeps it out of every kernel.
    Buffer widened = allocate_floats(weight.shape.columns);
    widen_row(weight, 0, widened.get());
    return tensor_of(std::move(widened), weight.shape, ElementType::f32);
  }

  Tensor upload(const HostMatrix& values) override {
    Buffer buffer = workspace_.buffers.take(values.shape.size());
    std::memcpy(buffer.get(), values.data, values.shape.size() * element_size(values.type));
    return tensor_of(std::move(buffer), values.shape, values.type);
  }

  void read(const Tensor& tensor, void* destination) override {
    const HostMatrix values = matrix_of(tensor);
    std::memcpy(destination, values.data, values.shape.size() * element_size(values.type));
  }

  std::unique_ptr<KvCache> make_cache(const CacheShape& shape) override {
    return std::make_unique<CpuCache>(shape, is_fast_);
  }

  std::vector<Tensor> run(const Pass& pass, const Body& body) override {
    const std::lock_guard lock(mutex_);
    // Another network wants other sizes, so the vision tower's buffers make way for the cache.
    if (const auto network = pass.name.substr(0, pass.name.find('.')); network != last_network_) {
      workspace_.buffers.trim();
      trim_heap();
      last_network_ = network;
    }
    const std::unique_ptr<const Pass*, void (*)(const Pass**)> close_on_exit(
        &pass_, [](const Pass** open) { *open = nullptr; });
    pass_ = &pass;
    if (auto* cache = dynamic_cast<CpuCache*>(pass.cache)) cache->catch_up(workspace_);
    return body(pass.inputs);
  }

  Tensor apply(const Operation& operation) override {
    if (pass_ == nullptr) fail(ErrorCode::internal, "an operation was used outside a pass");
    Buffer result = workspace_.buffers.take(operation.shape.size());
    std::visit(Evaluator{workspace_, rounded_, is_fast_, *pass_, operation.operands,
                         operation.shape, result.get()},
               operation.kind);
    return tensor_of(std::move(result), operation.shape, operation.type);
  }

 private:
  Workspace workspace_;
  RoundedWeights rounded_;
  bool is_fast_;
  std::mutex mutex_;
  const Pass* pass_ = nullptr;
  std::string last_network_;
};

void force_instruction_set(const std::string& name) {
  std::string known;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (strcasecmp(name.c_str(), hwy::TargetName(target)) == 0) {
      hwy::SetSupportedTargetsForTest(target);
      return;
    }
    known += concat(" ", hwy::TargetName(target));
  }
  fail(ErrorCode::usage, "HUSHPAGE_SIMD is \"", name, "\", but this machine has:", known);
}

void obey_forced_instruction_set() {
  static std::once_flag forced;
  if (const auto name = environment("HUSHPAGE_SIMD"))
    std::call_once(forced, force_instruction_set, *name);
}

}  // namespace
}  // namespace cpu

std::string instruction_set() {
  cpu::obey_forced_instruction_set();
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

std::unique_ptr<Ops> make_cpu_ops(Compute compute) {
  cpu::obey_forced_instruction_set();
  return std::make_unique<cpu::CpuOps>(compute);
}

}  // namespace hushpage
