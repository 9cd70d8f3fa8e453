#pragma once

#include "ops/cpu/cpu_ops.h"

namespace hushpage {

/// A device whose operations can be spoilt, to show that a test notices.
class SpoiltOps final : public Ops {
 public:
  explicit SpoiltOps(std::function<void(Ops&, Operation&)> spoil) : spoil_(std::move(spoil)) {}

  Tensor bind(const HostMatrix& weight, std::shared_ptr<const void> owner) override {
    return cpu_->bind(weight, owner);
  }
  Tensor upload(const HostMatrix& values) override { return cpu_->upload(values); }
  void read(const Tensor& tensor, void* destination) override { cpu_->read(tensor, destination); }
  std::unique_ptr<KvCache> make_cache(const CacheShape& shape) override {
    return cpu_->make_cache(shape);
  }
  std::vector<Tensor> run(const Pass& pass, const Body& body) override {
    return cpu_->run(pass, body);
  }
  Tensor apply(const Operation& operation) override {
    Operation spoilt = operation;
    spoil_(*cpu_, spoilt);
    return cpu_->apply(spoilt);
  }

 private:
  std::unique_ptr<Ops> cpu_ = make_cpu_ops(2);
  std::function<void(Ops&, Operation&)> spoil_;
};

}  // namespace hushpage
