#pragma once

#include <string>
#include <vector>

#include "checkpoint/safetensors.h"
#include "ops/ops.h"

namespace hushpage {

/// A scope in a checkpoint, such as "model.text_model.layers.3". Modules bind their tensors through
/// it when the model loads, so a checkpoint that does not fit is refused before any work.
class Weights {
 public:
  Weights(Ops& ops, const StoredTensors& tensors) : ops_(&ops), tensors_(&tensors) {}

  Weights operator[](const std::string& name) const;
  Weights operator[](std::size_t index) const { return (*this)[std::to_string(index)]; }

  /// Binds a tensor of exactly this shape. A vector becomes one row; otherwise the first extent
  /// counts the rows, and the rest are flattened. `columns`, if given, sets the rows' length
  /// instead.
  Tensor bind(const std::string& name, const std::vector<std::size_t>& shape,
              std::size_t columns = 0) const;
  /// A copy of its values, for a module that rearranges them and then binds the result.
  std::vector<float> floats(const std::string& name, const std::vector<std::size_t>& shape) const;
  Tensor bind_values(std::vector<float> values, std::size_t columns) const;
  bool has(const std::string& name) const { return tensors_->contains(prefix_ + name); }

 private:
  Ops* ops_;
  const StoredTensors* tensors_;
  std::string prefix_;
};

}  // namespace hushpage
