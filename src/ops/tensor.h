#pragma once

#include <cstddef>
#include <memory>
#include <ostream>
#include <utility>

namespace hushpage {

/// Results are always f32 or i32; the 16-bit types are for weights.
enum class ElementType { f32, bf16, f16, i32 };

constexpr std::size_t element_size(ElementType type) {
  return type == ElementType::bf16 || type == ElementType::f16 ? 2 : 4;
}

/// Every tensor is a matrix with a row per token. Heads lie side by side in the columns.
struct Shape {
  std::size_t rows = 0;
  std::size_t columns = 0;

  std::size_t size() const { return rows * columns; }
  bool operator==(const Shape&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Shape& shape) {
    return out << shape.rows << 'x' << shape.columns;
  }
};

/// A handle to an immutable matrix on some device. Its values may not exist yet: see Ops::read.
class Tensor {
 public:
  /// Each implementation of Ops derives its own.
  struct Storage {
    virtual ~Storage() = default;
  };

  /// An absent operand.
  Tensor() = default;
  Tensor(std::shared_ptr<Storage> storage, Shape shape, ElementType type)
      : storage_(std::move(storage)), shape_(shape), type_(type) {}

  explicit operator bool() const { return storage_ != nullptr; }
  Shape shape() const { return shape_; }
  std::size_t rows() const { return shape_.rows; }
  std::size_t columns() const { return shape_.columns; }
  ElementType type() const { return type_; }

  /// For implementations of Ops only.
  const std::shared_ptr<Storage>& storage() const { return storage_; }

 private:
  std::shared_ptr<Storage> storage_;
  Shape shape_;
  ElementType type_ = ElementType::f32;
};

/// Values in the host's memory, row by row, at any alignment.
struct HostMatrix {
  const void* data = nullptr;
  Shape shape;
  ElementType type = ElementType::f32;
};

}  // namespace hushpage
