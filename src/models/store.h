#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <typeindex>

#include "checkpoint/checkpoint.h"
#include "hushpage/models.h"
#include "ops/device.h"

namespace hushpage {

/// The models that several jobs share, each loaded once.
class ModelStore {
 public:
  /// Calls `load` unless the store has that model. Without a store, it always does.
  template <typename Model, typename Load>
  static std::shared_ptr<const Model> obtain(const SharedModels& store,
                                             const std::filesystem::path& folder, Compute compute,
                                             const Load& load) {
    if (!store) return load();
    std::error_code ignored;
    const std::lock_guard lock(store->mutex_);
    std::shared_ptr<const void>& model =
        store->models_[{typeid(Model), canonical(folder, ignored), compute.threads, compute.is_fast,
                        compute.device}];
    if (!model) model = load();
    return std::static_pointer_cast<const Model>(model);
  }

  template <typename Network>
  static std::shared_ptr<const Network> network(const SharedModels& store,
                                                const Checkpoint& checkpoint, Compute compute) {
    return obtain<Network>(store, checkpoint.own_folder, compute, [&] {
      return std::make_shared<Network>(checkpoint, make_ops(compute));
    });
  }

 private:
  using Key = std::tuple<std::type_index, std::filesystem::path, int, bool, Device>;

  std::mutex mutex_;
  std::map<Key, std::shared_ptr<const void>> models_;
};

}  // namespace hushpage
