#pragma once

#include <list>
#include <string>

#include "ops/ggml/program.h"

namespace hushpage::ggml {

/// Records each pass, and runs it as a graph of ggml's that later passes reuse. Passes from several
/// threads take turns.
///
/// ggml rounds whatever multiplies a 16-bit weight to its type, so exact arithmetic has its weights
/// widened to FP32. Fast arithmetic has its matrices in BF16, which unlike FP16 has FP32's range.
class GgmlOps final : public Ops {
 public:
  /// `device` is a name of find_gpus().
  GgmlOps(const std::string& device, bool is_fast, std::size_t largest_operand = kLargestOperand);
  ~GgmlOps() override;

  Tensor bind(const HostMatrix& weight, std::shared_ptr<const void> owner) override;
  Tensor upload(const HostMatrix& values) override;
  void read(const Tensor& tensor, void* destination) override;
  std::unique_ptr<KvCache> make_cache(const CacheShape& shape) override;
  std::vector<Tensor> run(const Pass& pass, const Body& body) override;
  Tensor apply(const Operation& operation) override;

  std::size_t graphs_built() const { return graphs_built_; }

 private:
  void record(RecordedPass& recorded, const Body& body);
  void expect_visible(const Tensor& tensor) const;
  const Program& program_for(const RecordedPass& recorded, const Tables& tables);
  void drop_scratch();

  std::shared_ptr<ggml_backend> backend_;
  bool is_fast_;
  std::size_t largest_operand_;
  ggml_gallocr_ptr scratch_;  // Of all the programs, since only one runs at a time.
  std::list<std::pair<std::string, std::unique_ptr<Program>>> programs_;  // The latest first.
  RecordedPass* recording_ = nullptr;
  std::size_t passes_ = 0, graphs_built_ = 0;
};

}  // namespace hushpage::ggml
