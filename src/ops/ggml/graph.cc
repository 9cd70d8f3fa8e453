#include "ops/ggml/graph.h"

#include <algorithm>

#include "base/fail.h"
#include "ops/ggml/back_ends.h"

namespace hushpage::ggml {
namespace {

constexpr std::size_t kContextTensors = 512;

const char* description_of(ggml_backend_t backend) {
  return ggml_backend_dev_description(ggml_backend_get_device(backend));
}

}  // namespace

std::size_t rows_per_part(std::size_t columns, std::size_t largest_operand) {
  constexpr std::size_t kUnit = 64;
  return std::max<std::size_t>(largest_operand / (sizeof(float) * columns) / kUnit, 1) * kUnit;
}

Graph::operator ggml_context*() {
  // In nested calls, the outer one may get its context before the inner ones have used it.
  constexpr std::size_t kSpare = 32;
  if (contexts_.empty() ||
      ggml_used_mem(contexts_.back().get()) > (kContextTensors - kSpare) * ggml_tensor_overhead())
    contexts_.push_back(make_context(kContextTensors));
  return contexts_.back().get();
}

Node Graph::input(Extents extents, ggml_type type) {
  const auto& [a, b, c, d] = extents;
  Node node = ggml_new_tensor_4d(*this, type, wide(a), wide(b), wide(c), wide(d));
  ggml_set_input(node);
  return node;
}

Node Graph::borrow(const std::shared_ptr<Arrays>& arrays, std::size_t index) {
  borrowed_.insert(arrays);
  return (*arrays)[index];
}

Node Graph::keep(Node node) { return kept_.emplace_back(node); }

Node Graph::output(Node node) {
  Node copy = ggml_cont(*this, node);
  ggml_set_output(copy);
  return keep(copy);
}

void Graph::place(ggml_backend_t backend, ggml_gallocr_t scratch) {
  // Each operation has at most two borrowed operands.
  const std::size_t most = 3 * kContextTensors * (contexts_.size() + 1);
  contexts_.push_back(make_context(0, ggml_graph_overhead_custom(most, false)));
  graph_ = ggml_new_graph_custom(contexts_.back().get(), most, false);
  for (Node node : kept_) ggml_build_forward_expand(graph_, node);

  for (int i = 0; i < ggml_graph_n_nodes(graph_); ++i) {
    Node node = ggml_graph_node(graph_, i);
    if (ggml_backend_supports_op(backend, node)) continue;
    fail(ErrorCode::internal, "the GPU (", description_of(backend), ") cannot compute ",
         ggml_op_desc(node), " of size ", node->ne[0], "x", node->ne[1], "x", node->ne[2],
         ". Pass --device cpu.");
  }
  if (!ggml_gallocr_reserve(scratch, graph_) || !ggml_gallocr_alloc_graph(scratch, graph_))
    fail_for_memory(ggml_backend_get_device(backend), "the work on this input");
}

void Graph::compute(ggml_backend_t backend) const {
  std::string problem;
  try {
    const ggml_status status = ggml_backend_graph_compute(backend, graph_);
    if (status == GGML_STATUS_SUCCESS) return;
    problem = ggml_status_to_string(status);
  } catch (const std::exception& error) {  // Vulkan's, such as ErrorOutOfDeviceMemory.
    problem = error.what();
  }
  fail(ErrorCode::internal, "the GPU (", description_of(backend), ") failed: ", problem,
       ". Pass --device cpu.");
}

bool Graph::is_stale() const {
  return std::ranges::any_of(borrowed_, [](const auto& arrays) { return arrays.expired(); });
}

Node Graph::shaped(Node node, Extents extents) {
  const auto& [a, b, c, d] = extents;
  const bool is_in_place = ggml_is_contiguous(node) && node->view_offs == 0;
  return (is_in_place ? ggml_reshape_4d : ggml_cont_4d)(*this, node, wide(a), wide(b), wide(c),
                                                        wide(d));
}

Node Graph::view_rows(Node matrix, std::size_t first, std::size_t count) {
  if (count == extent(matrix, 1)) return matrix;
  return ggml_view_2d(*this, matrix, matrix->ne[0], wide(count), matrix->nb[1],
                      first * matrix->nb[1]);
}

Node Graph::rows(Node matrix, std::size_t first, std::size_t count) {
  return shaped(view_rows(matrix, first, count), {extent(matrix, 0), count});
}

Node Graph::columns(Node matrix, std::size_t first, std::size_t count, std::size_t groups,
                    std::size_t period) {
  Node view =
      ggml_view_3d(*this, matrix, wide(count), wide(groups), matrix->ne[1],
                   std::max(period, count) * sizeof(float), matrix->nb[1], first * sizeof(float));
  return shaped(view, {count * groups, extent(matrix, 1)});
}

// By halves, so that no value is copied more than a few times.
Node Graph::join(std::span<const Node> parts, int axis) {
  if (parts.size() == 1) return parts.front();
  const std::size_t half = parts.size() / 2;
  Node first = join(parts.first(half), axis);
  Node second = join(parts.subspan(half), axis);
  return ggml_concat(*this, first, second, axis);
}

Node Graph::converted(Node node, ggml_type type) {
  if (node->type == type) return node;
  Node& copy = conversions_[{node, type}];
  if (copy == nullptr) copy = ggml_cast(*this, node, type);
  return copy;
}

Node Graph::product(Node a, Node b) {
  Node node = ggml_mul_mat(*this, a, b);
  // Products of BF16 are always summed in FP32. Asked for that, CUDA would widen the factors too.
  if (a->type == GGML_TYPE_F32) ggml_prec_set_acc(node, GGML_PREC_F32);
  return node;
}

void grow(std::shared_ptr<Arrays>& arrays, ggml_backend_t backend,
          const std::vector<Extents>& extents, ggml_type type) {
  auto larger = std::make_shared<Arrays>(ggml_backend_get_device(backend), extents, "cache", type);
  larger->clear();
  if (arrays) {
    Graph copy;
    for (std::size_t i = 0; i < arrays->size(); ++i) {
      Node from = (*arrays)[i];
      Node to = (*larger)[i];
      Node corner =
          ggml_view_3d(copy, to, from->ne[0], from->ne[1], from->ne[2], to->nb[1], to->nb[2], 0);
      copy.keep(ggml_cpy(copy, from, corner));
    }
    const ggml_gallocr_ptr scratch(ggml_gallocr_new(ggml_backend_get_default_buffer_type(backend)));
    copy.place(backend, scratch.get());
    copy.compute(backend);
  }
  arrays = std::move(larger);
}

}  // namespace hushpage::ggml
