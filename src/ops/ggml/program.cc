#include "ops/ggml/program.h"

#include <cmath>

#include "ops/ggml/lowering.h"

namespace hushpage::ggml {
namespace {

bool is_used(Node input) { return input->data != nullptr && !ggml_is_empty(input); }

// The one operand that an operation can take in BF16.
bool is_matrix(const Operation& operation, std::size_t operand) {
  if (std::holds_alternative<op::Gather>(operation.kind)) return operand == 0;
  return operand == 1 && (std::holds_alternative<op::Linear>(operation.kind) ||
                          std::holds_alternative<op::GreedyToken>(operation.kind));
}

void fill(Node node, const void* values) {
  ggml_backend_tensor_set(node, values, 0, ggml_nbytes(node));
}

}  // namespace

Tensor make_tensor(decltype(Value::content) content, Shape shape, ElementType type) {
  auto value = std::make_shared<Value>();
  value->content = std::move(content);
  return {std::move(value), shape, type};
}

std::string Program::key_of(const RecordedPass& recorded, const Tables& tables) {
  const Pass& pass = recorded.pass;
  std::string key = concat(pass.name, " ", static_cast<int>(pass.workload), " ", pass.cache);
  const auto add = [&](std::size_t number) { key += ' ' + std::to_string(number); };
  for (const Tensor& input : pass.inputs) {
    add(input.rows());
    add(input.columns());
  }
  for (const Table& table : tables.all) add(size_of(table));
  for (const std::size_t first : tables.firsts) add(first);
  return key;
}

Node Program::node_of(const Tensor& tensor, const std::vector<Node>& slots) {
  if (!tensor) return nullptr;
  auto& content = value_of(tensor).content;
  if (const auto* slot = std::get_if<Value::Slot>(&content)) return slots[slot->index];
  if (std::holds_alternative<Integers>(content)) return nullptr;
  if (const auto* floats = std::get_if<Floats>(&content)) {
    auto constant = std::make_shared<Arrays>(ggml_backend_get_device(backend_),
                                             std::vector{extents_of(tensor.shape())}, "constants");
    fill((*constant)[0], floats->data());
    content = std::move(constant);
  }
  return graph_.borrow(std::get<std::shared_ptr<Arrays>>(content), 0);
}

Program::Program(ggml_backend_t backend, const RecordedPass& recorded, const Tables& tables)
    : backend_(backend) {
  for (const Tensor& input : recorded.pass.inputs)
    inputs_.push_back(graph_.input(extents_of(input.shape())));
  for (const Table& table : tables.all) {
    const bool has_floats = std::holds_alternative<Floats>(table);
    tables_.push_back(graph_.input({size_of(table)}, has_floats ? GGML_TYPE_F32 : GGML_TYPE_I32));
  }

  std::vector<Node> slots = inputs_;
  std::map<Node, std::pair<Node, Node>> rotary_factors;
  for (std::size_t i = 0; i < recorded.operations.size(); ++i) {
    const Operation& operation = recorded.operations[i];
    std::vector<Node> operands;
    operands.reserve(operation.operands.size());
    for (const Tensor& operand : operation.operands) {
      Node node = node_of(operand, slots);
      const bool stays = node == nullptr || is_matrix(operation, operands.size());
      operands.push_back(stays ? node : graph_.converted(node, GGML_TYPE_F32));
    }
    const Lowering lowering{graph_,          recorded,
                            operands,        std::span(tables_).subspan(tables.firsts[i]),
                            operation.shape, rotary_factors};
    slots.push_back(operation.shape.size() == 0
                        ? graph_.input(extents_of(operation.shape))
                        : graph_.keep(std::visit(lowering, operation.kind)));
  }
  for (const Tensor& output : recorded.outputs) {
    const bool is_computed =
        std::holds_alternative<Value::Slot>(value_of(output).content) && output.shape().size() > 0;
    outputs_.push_back(is_computed ? graph_.output(node_of(output, slots)) : nullptr);
  }
}

Tensor Program::fetch(Node output, const Tensor& promised) const {
  const Shape shape = promised.shape();
  if (promised.type() == ElementType::i32) {  // Greedy tokens, which the host always wants.
    Floats pairs(2 * shape.rows);
    if (output != nullptr) ggml_backend_tensor_get(output, pairs.data(), 0, ggml_nbytes(output));
    Integers tokens;
    for (std::size_t i = 0; i < pairs.size(); i += 2)
      tokens.push_back(std::isfinite(pairs[i + 1]) ? static_cast<std::int32_t>(pairs[i]) : -1);
    return make_tensor(std::move(tokens), shape, ElementType::i32);
  }
  if (output == nullptr) return make_tensor(Floats(), shape, ElementType::f32);
  auto result = std::make_shared<Arrays>(ggml_backend_get_device(backend_),
                                         std::vector{extents_of(shape)}, "results");
  ggml_backend_tensor_copy(output, (*result)[0]);
  return make_tensor(std::move(result), shape, ElementType::f32);
}

std::vector<Tensor> Program::run(const RecordedPass& recorded, const Tables& tables) const {
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (!is_used(inputs_[i])) continue;
    const auto& content = value_of(recorded.pass.inputs[i]).content;
    if (const auto* floats = std::get_if<Floats>(&content)) {
      fill(inputs_[i], floats->data());
    } else {
      ggml_backend_tensor_copy((*std::get<std::shared_ptr<Arrays>>(content))[0], inputs_[i]);
    }
  }
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    if (is_used(tables_[i]))
      std::visit([&](const auto& values) { fill(tables_[i], values.data()); }, tables.all[i]);
  }
  graph_.compute(backend_);

  std::vector<Tensor> results = recorded.outputs;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (std::holds_alternative<Value::Slot>(value_of(results[i]).content))
      results[i] = fetch(outputs_[i], results[i]);
  }
  return results;
}

}  // namespace hushpage::ggml
