#pragma once

#include <map>
#include <memory>

#include "ops/cpu/rounded.h"

namespace hushpage::cpu {

/// The integer copies of a model's weights, each made at its first use.
class RoundedWeights {
 public:
  /// Those of 8 bits stay. Those of 16 stay until `trim`, if they fit a budget.
  std::shared_ptr<const RoundedWeight> of(Workspace& workspace, const Tensor& tensor,
                                          const HostMatrix& weight, Bits bits) {
    constexpr std::size_t kBudgetBytes = std::size_t{224} << 20;
    const Key key{tensor.storage(), bits};
    if (const auto known = copies_.find(key); known != copies_.end()) return known->second;
    auto copy = std::make_shared<const RoundedWeight>(round_weight(workspace, weight, bits));
    if (bits == Bits::sixteen) wide_bytes_ += 2 * weight.shape.size();
    if (bits == Bits::eight || wide_bytes_ <= kBudgetBytes) copies_.emplace(key, copy);
    return copy;
  }

  void trim() {
    std::erase_if(copies_, [](const auto& entry) { return entry.first.second == Bits::sixteen; });
    wide_bytes_ = 0;
  }

 private:
  using Key = std::pair<std::shared_ptr<Tensor::Storage>, Bits>;
  std::map<Key, std::shared_ptr<const RoundedWeight>> copies_;
  std::size_t wide_bytes_ = 0;
};

}  // namespace hushpage::cpu
