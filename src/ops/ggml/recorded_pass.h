#pragma once

#include <optional>
#include <variant>

#include "base/fail.h"
#include "ops/ggml/back_ends.h"
#include "ops/ggml/key_store.h"
#include "ops/ggml/state_store.h"

namespace hushpage::ggml {

using Floats = std::vector<float>;
using Integers = std::vector<std::int32_t>;

/// What a Tensor of GgmlOps holds. Integers stay on the host, which makes tables of them; floats
/// stay there from their upload until a graph needs them as a constant.
struct Value final : Tensor::Storage {
  /// Inside a pass: its inputs are counted first, and then its operations' results.
  struct Slot {
    std::size_t pass, index;
  };
  std::variant<Floats, Integers, std::shared_ptr<Arrays>, Slot> content;
};

inline Value& value_of(const Tensor& tensor) { return static_cast<Value&>(*tensor.storage()); }

class Cache final : public KvCache {
 public:
  Cache(std::shared_ptr<ggml_backend> on, const CacheShape& of, bool is_fast)
      : backend(std::move(on)),
        shape(of),
        keys(backend.get(), of, is_fast),
        states(backend.get(), of) {}

  void roll_back(std::size_t sequence, std::size_t length) override {
    const auto lock = lock_devices();
    states.roll_back(checked(sequence), length);
    keys.roll_back(sequence, length);
  }
  void share(std::size_t from, std::size_t to, std::size_t length) override {
    keys.share(checked(from), checked(to), length);
  }

  const std::shared_ptr<ggml_backend> backend;
  const CacheShape shape;
  KeyStore keys;
  StateStore states;

 private:
  std::size_t checked(std::size_t sequence) const {
    if (sequence >= shape.sequences)
      fail(ErrorCode::internal, "the cache has no sequence ", sequence);
    return sequence;
  }
};

struct RecordedPass {
  const Pass& pass;
  std::size_t number;
  bool is_fast;
  std::size_t largest_operand;
  std::vector<Operation> operations;
  std::vector<Tensor> outputs;

  Cache& cache() const {
    auto* own = dynamic_cast<Cache*>(pass.cache);
    if (own == nullptr) fail(ErrorCode::internal, "the pass has no cache");
    return *own;
  }
};

}  // namespace hushpage::ggml
