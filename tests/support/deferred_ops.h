#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ops/ops.h"

namespace hushpage {

/// The strictest Ops that the rules allow, shaped like a GPU's: a pass is recorded the first time
/// its key is seen and replayed ever after, and nothing is computed until a read. A network that
/// breaks a rule throws here, or gets a stale result.
class DeferredOps final : public Ops {
 public:
  explicit DeferredOps(std::unique_ptr<Ops> device) : device_(std::move(device)) {}

  Tensor bind(const HostMatrix& weight, std::shared_ptr<const void> owner) override;
  Tensor upload(const HostMatrix& values) override;
  void read(const Tensor& tensor, void* destination) override;
  std::unique_ptr<KvCache> make_cache(const CacheShape& shape) override;
  std::vector<Tensor> run(const Pass& pass, const Body& body) override;
  Tensor apply(const Operation& operation) override;

  std::size_t recordings() const { return graphs_.size(); }
  std::size_t operations_computed() const { return operations_computed_; }

 private:
  struct Graph {
    std::vector<Tensor> inputs, outputs;
    std::vector<std::pair<Operation, Tensor>> steps;
  };
  class Cache;

  const Graph& graph_for(const Pass& pass, const Body& body);
  std::vector<Tensor> replay(const Graph& graph, std::span<const Tensor> inputs);
  void expect_outside_pass(const char* what) const;

  std::unique_ptr<Ops> device_;
  std::map<std::string, std::unique_ptr<Graph>> graphs_;
  Graph* recording_ = nullptr;
  std::vector<std::function<void()>> queue_;
  std::size_t operations_computed_ = 0;
};

}  // namespace hushpage
