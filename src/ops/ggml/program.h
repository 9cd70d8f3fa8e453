#pragma once

#include "ops/ggml/tables.h"

namespace hushpage::ggml {

/// The graph of a recorded pass. It serves every later pass that has the same key.
class Program {
 public:
  /// The pass's own key, its cache and the sizes of its tables.
  static std::string key_of(const RecordedPass& recorded, const Tables& tables);

  Program(ggml_backend_t backend, const RecordedPass& recorded, const Tables& tables);

  Graph& graph() { return graph_; }
  std::vector<Tensor> run(const RecordedPass& recorded, const Tables& tables) const;

 private:
  Node node_of(const Tensor& tensor, const std::vector<Node>& slots);
  Tensor fetch(Node output, const Tensor& promised) const;

  ggml_backend_t backend_;
  Graph graph_;
  std::vector<Node> inputs_, tables_, outputs_;
};

Tensor make_tensor(decltype(Value::content) content, Shape shape, ElementType type);

}  // namespace hushpage::ggml
