#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "ops/cpu/rounded.h"

namespace hushpage::cpu {

/// The integer copies of a model's weights, each made at its first use.
///
/// With a folder, each is a mapped file there, which takes no private memory and serves later runs
/// and other processes too. Its name is a hash of the weight and of the way of packing, and it ends
/// with a hash of itself, so a file that is stale or damaged is never used.
class RoundedWeights {
 public:
  explicit RoundedWeights(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const RoundedWeight& of(Workspace& workspace, const Tensor& tensor, const HostMatrix& weight,
                          Bits bits);

 private:
  RoundedWeight obtain(Workspace& workspace, const HostMatrix& weight, Bits bits);
  const std::string& packing_of(Workspace& workspace, Bits bits);
  void remove_unused_files();

  std::filesystem::path folder_;
  std::map<std::pair<std::shared_ptr<Tensor::Storage>, Bits>, RoundedWeight> copies_;
  std::map<Bits, std::string> packings_;
  bool has_removed_unused_files_ = false;
};

}  // namespace hushpage::cpu
