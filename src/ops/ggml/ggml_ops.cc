#include "ops/ggml/ggml_ops.h"

#include <algorithm>
#include <cstring>

#include "ops/cpu/kernels.h"

namespace hushpage::ggml {
namespace {

// A step with guesses has one for each number of rows. Each takes about a megabyte of the host's.
constexpr std::size_t kMostPrograms = 64;
// Gains, biases, taps and a classifier's last layer have fewer, and rounding them would save
// nothing.
constexpr std::size_t kFewestRowsOfAMatrix = 32;

std::shared_ptr<ggml_backend> start_backend(const std::string& name) {
  ggml_backend_dev_t device = back_ends().by_name.at(name);
  const auto lock = lock_devices();
  ggml_backend_t backend = nullptr;
  std::string problem = "its driver gave no reason";
  try {
    backend = ggml_backend_dev_init(device, nullptr);
  } catch (const std::exception& error) {
    problem = error.what();
  }
  if (backend == nullptr) {
    fail(ErrorCode::internal, "the GPU (", ggml_backend_dev_description(device),
         ") cannot be started: ", problem, ". Pass --device cpu.");
  }
  // Those of ggml's CPU back end spin after every node, and on a busy machine take minutes for it.
  if (void* set_threads = ggml_backend_reg_get_proc_address(ggml_backend_dev_backend_reg(device),
                                                            "ggml_backend_set_n_threads")) {
    reinterpret_cast<ggml_backend_set_n_threads_t>(set_threads)(backend, 1);
  }
  return {backend, [](ggml_backend_t ended) {
            const auto ending = lock_devices();
            ggml_backend_free(ended);
          }};
}

void copy_to_device(const HostMatrix& weight, Node to) {
  if (weight.type == (to->type == GGML_TYPE_BF16 ? ElementType::bf16 : ElementType::f32)) {
    ggml_backend_tensor_set(to, weight.data, 0, ggml_nbytes(to));
    return;
  }
  const auto [rows, columns] = weight.shape;
  const std::size_t step = std::min(rows, rows_per_part(columns, std::size_t{4} << 20));
  Floats band(step * columns);
  std::vector<ggml_bf16_t> rounded(to->type == GGML_TYPE_BF16 ? band.size() : 0);
  for (std::size_t first = 0; first < rows; first += step) {
    const std::size_t count = std::min(step, rows - first);
    for (std::size_t i = 0; i < count; ++i) cpu::widen_row(weight, first + i, &band[i * columns]);
    const void* values = band.data();
    if (to->type == GGML_TYPE_BF16) {
      ggml_fp32_to_bf16_row(band.data(), rounded.data(), wide(count * columns));
      values = rounded.data();
    }
    ggml_backend_tensor_set(to, values, first * to->nb[1], count * to->nb[1]);
  }
}

template <typename Values>
Tensor copy_of(const HostMatrix& matrix) {
  Values values(matrix.shape.size());
  if (!values.empty()) std::memcpy(values.data(), matrix.data, values.size() * sizeof values[0]);
  return make_tensor(std::move(values), matrix.shape, matrix.type);
}

}  // namespace

GgmlOps::GgmlOps(const std::string& device, bool is_fast, std::size_t largest_operand)
    : backend_(start_backend(device)), is_fast_(is_fast), largest_operand_(largest_operand) {
  drop_scratch();
}

GgmlOps::~GgmlOps() {
  const auto lock = lock_devices();
  scratch_.reset();
}

void GgmlOps::drop_scratch() {
  const auto lock = lock_devices();
  programs_.clear();
  scratch_.reset(ggml_gallocr_new(ggml_backend_get_default_buffer_type(backend_.get())));
}

Tensor GgmlOps::bind(const HostMatrix& weight, std::shared_ptr<const void> /*owner*/) {
  const auto lock = lock_devices();
  const ggml_type type =
      is_fast_ && weight.shape.rows >= kFewestRowsOfAMatrix ? GGML_TYPE_BF16 : GGML_TYPE_F32;
  auto arrays = std::make_shared<Arrays>(ggml_backend_get_device(backend_.get()),
                                         std::vector{extents_of(weight.shape)}, "weights", type);
  copy_to_device(weight, (*arrays)[0]);
  return make_tensor(std::move(arrays), weight.shape, ElementType::f32);
}

Tensor GgmlOps::upload(const HostMatrix& values) {
  return values.type == ElementType::i32 ? copy_of<Integers>(values) : copy_of<Floats>(values);
}

void GgmlOps::read(const Tensor& tensor, void* destination) {
  const auto lock = lock_devices();
  if (recording_ != nullptr) fail(ErrorCode::internal, "a read happened inside a pass");
  expect_visible(tensor);
  const auto& content = value_of(tensor).content;
  if (const auto* floats = std::get_if<Floats>(&content)) {
    std::ranges::copy(*floats, static_cast<float*>(destination));
  } else if (const auto* integers = std::get_if<Integers>(&content)) {
    std::ranges::copy(*integers, static_cast<std::int32_t*>(destination));
  } else {
    Node node = (*std::get<std::shared_ptr<Arrays>>(content))[0];
    if (node->type != GGML_TYPE_F32) fail(ErrorCode::internal, "a weight cannot be read back");
    ggml_backend_tensor_get(node, destination, 0, ggml_nbytes(node));
  }
}

std::unique_ptr<KvCache> GgmlOps::make_cache(const CacheShape& shape) {
  const auto lock = lock_devices();
  return std::make_unique<Cache>(backend_, shape, is_fast_);
}

void GgmlOps::expect_visible(const Tensor& tensor) const {
  const auto* slot = tensor ? std::get_if<Value::Slot>(&value_of(tensor).content) : nullptr;
  if (slot != nullptr && (recording_ == nullptr || slot->pass != recording_->number))
    fail(ErrorCode::internal, "a tensor escaped from its pass");
}

Tensor GgmlOps::apply(const Operation& operation) {
  const auto lock = lock_devices();
  if (recording_ == nullptr) fail(ErrorCode::internal, "an operation was used outside a pass");
  for (const Tensor& operand : operation.operands) expect_visible(operand);
  const std::size_t index = recording_->pass.inputs.size() + recording_->operations.size();
  recording_->operations.push_back(operation);
  return make_tensor(Value::Slot{recording_->number, index}, operation.shape, operation.type);
}

// Every time, since the tables need the integers of each operation. It computes nothing.
void GgmlOps::record(RecordedPass& recorded, const Body& body) {
  if (recording_ != nullptr) fail(ErrorCode::internal, "another pass happened inside a pass");
  std::vector<Tensor> inputs = recorded.pass.inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    expect_visible(inputs[i]);
    if (inputs[i].type() == ElementType::i32) continue;
    inputs[i] = make_tensor(Value::Slot{recorded.number, i}, inputs[i].shape(), ElementType::f32);
  }
  const std::unique_ptr<RecordedPass*, void (*)(RecordedPass**)> close_on_exit(
      &recording_, [](RecordedPass** open) { *open = nullptr; });
  recording_ = &recorded;
  recorded.outputs = body(inputs);
  for (const Tensor& output : recorded.outputs) expect_visible(output);
}

const Program& GgmlOps::program_for(const RecordedPass& recorded, const Tables& tables) {
  programs_.remove_if([](const auto& entry) { return entry.second->graph().is_stale(); });
  std::string key = Program::key_of(recorded, tables);
  const auto found = std::ranges::find(programs_, key, &decltype(programs_)::value_type::first);
  if (found != programs_.end()) {
    programs_.splice(programs_.begin(), programs_, found);
    return *found->second;
  }

  auto program = std::make_unique<Program>(backend_.get(), recorded, tables);
  const std::size_t bytes = ggml_gallocr_get_buffer_size(scratch_.get(), 0);
  try {
    program->graph().place(backend_.get(), scratch_.get());
  } catch (const Error&) {
    drop_scratch();
    throw;
  }
  if (ggml_gallocr_get_buffer_size(scratch_.get(), 0) != bytes) programs_.clear();
  if (programs_.size() == kMostPrograms) programs_.pop_back();
  ++graphs_built_;
  return *programs_.emplace_front(std::move(key), std::move(program)).second;
}

std::vector<Tensor> GgmlOps::run(const Pass& pass, const Body& body) {
  const auto lock = lock_devices();
  RecordedPass recorded{pass, ++passes_, is_fast_, largest_operand_};
  record(recorded, body);
  const Tables tables(recorded);
  return program_for(recorded, tables).run(recorded, tables);
}

}  // namespace hushpage::ggml
