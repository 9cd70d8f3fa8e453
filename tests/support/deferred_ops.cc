#include "support/deferred_ops.h"

#include "base/fail.h"

namespace hushpage {
namespace {

struct Node final : Tensor::Storage {
  Tensor value;                 // On the device, once it is computed.
  const void* graph = nullptr;  // Set if the tensor exists only inside that recording.
};

Node& node_of(const Tensor& tensor) { return static_cast<Node&>(*tensor.storage()); }

Tensor make_node(Shape shape, ElementType type, const void* graph) {
  auto node = std::make_shared<Node>();
  node->graph = graph;
  return {std::move(node), shape, type};
}

Tensor wrap(const Tensor& value) {
  Tensor tensor = make_node(value.shape(), value.type(), nullptr);
  node_of(tensor).value = value;
  return tensor;
}

std::vector<Tensor> unwrap(std::span<const Tensor> tensors) {
  std::vector<Tensor> values;
  for (const Tensor& tensor : tensors) values.push_back(tensor ? node_of(tensor).value : Tensor());
  return values;
}

void expect_visible(const Tensor& tensor, const void* graph) {
  if (tensor && node_of(tensor).graph != nullptr && node_of(tensor).graph != graph) {
    fail(ErrorCode::internal, "a tensor escaped from its pass");
  }
}

}  // namespace

class DeferredOps::Cache final : public KvCache {
 public:
  Cache(DeferredOps& owner, std::shared_ptr<KvCache> on_device)
      : ops(owner), cache(std::move(on_device)) {}

  void roll_back(std::size_t sequence, std::size_t length) override {
    ops.expect_outside_pass("a roll-back");
    ops.queue_.emplace_back([=, held = cache] { held->roll_back(sequence, length); });
  }

  void share(std::size_t from, std::size_t to, std::size_t length) override {
    ops.expect_outside_pass("sharing");
    ops.queue_.emplace_back([=, held = cache] { held->share(from, to, length); });
  }

  DeferredOps& ops;
  std::shared_ptr<KvCache> cache;
};

void DeferredOps::expect_outside_pass(const char* what) const {
  if (recording_ != nullptr) fail(ErrorCode::internal, what, " happened inside a pass");
}

Tensor DeferredOps::bind(const HostMatrix& weight, std::shared_ptr<const void> owner) {
  expect_outside_pass("a binding");
  return wrap(device_->bind(weight, std::move(owner)));
}

Tensor DeferredOps::upload(const HostMatrix& values) {
  expect_outside_pass("an upload");
  return wrap(device_->upload(values));
}

void DeferredOps::read(const Tensor& tensor, void* destination) {
  expect_outside_pass("a read");
  expect_visible(tensor, nullptr);
  for (const auto& work : std::exchange(queue_, {})) work();
  device_->read(node_of(tensor).value, destination);
}

std::unique_ptr<KvCache> DeferredOps::make_cache(const CacheShape& shape) {
  expect_outside_pass("making a cache");
  return std::make_unique<Cache>(*this, device_->make_cache(shape));
}

Tensor DeferredOps::apply(const Operation& operation) {
  if (recording_ == nullptr) fail(ErrorCode::internal, "an operation was used outside a pass");
  for (const Tensor& operand : operation.operands) expect_visible(operand, recording_);
  return recording_->steps
      .emplace_back(operation, make_node(operation.shape, operation.type, recording_))
      .second;
}

const DeferredOps::Graph& DeferredOps::graph_for(const Pass& pass, const Body& body) {
  std::string key = concat(pass.name, " ", static_cast<int>(pass.workload));
  for (const Tensor& input : pass.inputs) key += concat(" ", input.shape());
  if (graphs_.contains(key)) return *graphs_.at(key);

  auto graph = std::make_unique<Graph>();
  for (const Tensor& input : pass.inputs)
    graph->inputs.push_back(make_node(input.shape(), input.type(), graph.get()));
  recording_ = graph.get();
  try {
    graph->outputs = body(graph->inputs);
  } catch (...) {
    recording_ = nullptr;
    throw;
  }
  recording_ = nullptr;
  return *(graphs_[key] = std::move(graph));
}

std::vector<Tensor> DeferredOps::replay(const Graph& graph, std::span<const Tensor> inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) node_of(graph.inputs[i]).value = inputs[i];
  for (const auto& [operation, result] : graph.steps) {
    node_of(result).value = device_->apply(
        {operation.kind, unwrap(operation.operands), operation.shape, operation.type});
    ++operations_computed_;
  }
  return unwrap(graph.outputs);
}

std::vector<Tensor> DeferredOps::run(const Pass& pass, const Body& body) {
  expect_outside_pass("another pass");
  for (const Tensor& input : pass.inputs) expect_visible(input, nullptr);
  const Graph& graph = graph_for(pass, body);
  std::vector<Tensor> promised;
  promised.reserve(graph.outputs.size());
  for (const Tensor& output : graph.outputs)
    promised.push_back(make_node(output.shape(), output.type(), nullptr));

  const auto cache = pass.cache != nullptr ? static_cast<Cache*>(pass.cache)->cache : nullptr;
  queue_.emplace_back(
      [this, &graph, cache, promised, workload = pass.workload, inputs = pass.inputs] {
        const std::vector<Tensor> values =
            device_->run({concat("replay.", &graph), workload, unwrap(inputs), cache.get()},
                         [&](std::span<const Tensor> in) { return replay(graph, in); });
        for (std::size_t i = 0; i < values.size(); ++i) node_of(promised[i]).value = values[i];
      });
  return promised;
}

}  // namespace hushpage
