#pragma once

#include <ggml-cpp.h>

#include <cstddef>
#include <vector>

#include "ops/tensor.h"

namespace hushpage::ggml {

using Node = ggml_tensor*;

/// In ggml's order: the first is the one whose values are adjacent.
struct Extents {
  std::size_t a = 1, b = 1, c = 1, d = 1;
};

inline Extents extents_of(Shape shape) { return {shape.columns, shape.rows}; }
inline std::size_t extent(Node node, int axis) { return static_cast<std::size_t>(node->ne[axis]); }
inline Extents extents_of(Node node) {
  return {extent(node, 0), extent(node, 1), extent(node, 2), extent(node, 3)};
}
/// As ggml takes a size.
inline std::int64_t wide(std::size_t size) { return static_cast<std::int64_t>(size); }

/// Room for that many tensors' descriptions, and `more` bytes.
ggml_context_ptr make_context(std::size_t tensors, std::size_t more = 0);

/// Arrays of floats in one piece of a device's memory, which outlast the graphs that use them.
class Arrays {
 public:
  /// `purpose` is for the error if the device is full. The values are undefined.
  Arrays(ggml_backend_dev_t device, const std::vector<Extents>& extents, const char* purpose,
         ggml_type type = GGML_TYPE_F32);
  Arrays(const Arrays&) = delete;
  Arrays& operator=(const Arrays&) = delete;
  ~Arrays();

  void clear() { ggml_backend_buffer_clear(buffer_.get(), 0); }
  std::size_t size() const { return nodes_.size(); }
  Node operator[](std::size_t index) const { return nodes_.at(index); }

 private:
  ggml_context_ptr context_;
  ggml_backend_buffer_ptr buffer_;
  std::vector<Node> nodes_;
};

}  // namespace hushpage::ggml
