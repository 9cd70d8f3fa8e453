#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "ops/ggml/arrays.h"

namespace hushpage::ggml {

/// The least that Vulkan lets one operation see of a tensor. Weights and attention scores are
/// taken in parts of this size, on every device, so that all run the same graphs.
inline constexpr std::size_t kLargestOperand = std::size_t{128} << 20;

/// How many rows of that length make such a part. Parts of 64 rows start where any device can.
std::size_t rows_per_part(std::size_t columns, std::size_t largest_operand);

/// A graph of ggml's operations: built, placed in scratch memory once, and computed many times.
class Graph {
 public:
  /// For ggml's functions, which abort in a full context: this one always has room.
  operator ggml_context*();  // NOLINT(google-explicit-constructor)

  /// To be filled before each computation, if `data` shows that the graph uses it.
  Node input(Extents extents, ggml_type type = GGML_TYPE_F32);
  Node borrow(const std::shared_ptr<Arrays>& arrays, std::size_t index);
  /// Has `node` computed after those kept before it, which is what orders writes to a cache.
  Node keep(Node node);
  /// A copy that stays readable after the computation.
  Node output(Node node);

  /// Throws if the device lacks an operation, or memory. If `scratch` has had to grow, the graphs
  /// that were placed in it before are no longer valid.
  void place(ggml_backend_t backend, ggml_gallocr_t scratch);
  void compute(ggml_backend_t backend) const;
  /// Whether something that it borrowed is gone.
  bool is_stale() const;

  /// The same values; a copy unless they already lie side by side at the start of their memory.
  Node shaped(Node node, Extents extents);
  Node view_rows(Node matrix, std::size_t first, std::size_t count);
  /// Unlike a view, these are aligned as every operation needs.
  Node rows(Node matrix, std::size_t first, std::size_t count);
  /// From each row, `groups` runs of `count` values, `period` apart, from `first` on.
  Node columns(Node matrix, std::size_t first, std::size_t count, std::size_t groups = 1,
               std::size_t period = 0);
  Node join(std::span<const Node> parts, int axis);
  /// The same values as another type. Asking twice converts once.
  Node converted(Node node, ggml_type type);
  /// Each row of `b` with each of `a`, summed in FP32. If `a` is BF16, `b` may be rounded to that.
  /// Both must be contiguous, or Vulkan rounds them to FP16.
  Node product(Node a, Node b);

 private:
  std::vector<ggml_context_ptr> contexts_;
  std::vector<Node> kept_;
  std::map<std::pair<Node, ggml_type>, Node> conversions_;
  std::set<std::weak_ptr<Arrays>, std::owner_less<>> borrowed_;
  ggml_cgraph* graph_ = nullptr;
};

/// Replaces `arrays`, if any, by larger ones, which hold the old values in their first corner and
/// zeros elsewhere.
void grow(std::shared_ptr<Arrays>& arrays, ggml_backend_t backend,
          const std::vector<Extents>& extents, ggml_type type = GGML_TYPE_F32);

}  // namespace hushpage::ggml
