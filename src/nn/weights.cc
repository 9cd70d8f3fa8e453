#include "nn/weights.h"

#include <functional>
#include <numeric>

#include "base/fail.h"

namespace hushpage {
namespace {

std::string describe(const std::vector<std::size_t>& shape) {
  std::string text;
  for (const std::size_t extent : shape) text += concat(text.empty() ? "" : ", ", extent);
  return "[" + text + "]";
}

std::size_t size_of(const std::vector<std::size_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

ElementType element_type(const std::string& name, const std::string& stored) {
  if (stored == "BF16") return ElementType::bf16;
  if (stored == "F16") return ElementType::f16;
  if (stored == "F32") return ElementType::f32;
  fail(ErrorCode::model, "tensor ", name, " is ", stored, "; only BF16, F16 and F32 are supported");
}

}  // namespace

Weights Weights::operator[](const std::string& name) const {
  Weights scope = *this;
  scope.prefix_ += name + ".";
  return scope;
}

Tensor Weights::bind(const std::string& name, const std::vector<std::size_t>& shape,
                     std::size_t columns) const {
  const std::string full_name = prefix_ + name;
  const auto found = tensors_->find(full_name);
  if (found == tensors_->end()) fail(ErrorCode::model, "tensor ", full_name, " is missing");
  const StoredTensor& stored = found->second;
  if (stored.shape != shape) {
    fail(ErrorCode::model, "tensor ", full_name, " is ", describe(stored.shape),
         ", but the configuration asks for ", describe(shape));
  }
  const std::size_t size = size_of(shape);
  const std::size_t rows = columns != 0 ? size / columns : shape.size() > 1 ? shape.front() : 1;
  return ops_->bind({stored.data, {rows, size / rows}, element_type(full_name, stored.type)},
                    stored.owner);
}

std::vector<float> Weights::floats(const std::string& name,
                                   const std::vector<std::size_t>& shape) const {
  // A single row is widened as it is bound.
  return ops_->read_floats(bind(name, shape, size_of(shape)));
}

Tensor Weights::bind_values(std::vector<float> values, std::size_t columns) const {
  const auto owner = std::make_shared<std::vector<float>>(std::move(values));
  return ops_->bind({owner->data(), {owner->size() / columns, columns}}, owner);
}

}  // namespace hushpage
