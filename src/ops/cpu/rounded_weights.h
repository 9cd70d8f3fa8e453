#pragma once

#include <map>
#include <memory>

#include "ops/cpu/rounded.h"

namespace hushpage::cpu {

/// The integer copies of a model's weights, each made at its first use.
class RoundedWeights {
 public:
  /// A head's copy stays. The others stay until `trim`, if they are `reused` and fit a budget.
  std::shared_ptr<const RoundedWeight> of(Workspace& workspace, const Tensor& tensor,
                                          const HostMatrix& weight, Bits bits, bool reused = true) {
    constexpr std::size_t kBudgetBytes = std::size_t{224} << 20;
    const Key key{tensor.storage(), bits};
    if (const auto known = copies_.find(key); known != copies_.end()) return known->second;
    auto copy = std::make_shared<const RoundedWeight>(bits == Bits::eight
                                                          ? round_weight_to_bytes(workspace, weight)
                                                          : round_weight(workspace, weight, bits));
    if (bits != Bits::eight_in_weight) {
      const std::size_t bytes = weight.shape.size() * (bits == Bits::eight ? 1 : 2);
      if (!reused || layer_bytes_ + bytes > kBudgetBytes) return copy;
      layer_bytes_ += bytes;
    }
    copies_.emplace(key, copy);
    return copy;
  }

  void trim() {
    std::erase_if(copies_,
                  [](const auto& entry) { return entry.first.second != Bits::eight_in_weight; });
    layer_bytes_ = 0;
  }

 private:
  using Key = std::pair<std::shared_ptr<Tensor::Storage>, Bits>;
  std::map<Key, std::shared_ptr<const RoundedWeight>> copies_;
  std::size_t layer_bytes_ = 0;
};

}  // namespace hushpage::cpu
