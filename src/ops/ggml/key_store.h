#pragma once

#include "ops/ggml/graph.h"
#include "ops/integer_operands.h"

namespace hushpage::ggml {

/// Whether attention is ggml's fused operation, which rounds keys and values to FP16. The towers,
/// BERT-base and granite-docling's decoder have heads of 64, and only that size is compiled.
constexpr bool fuses_attention(Heads heads, bool is_fast) { return is_fast && heads.size == 64; }

/// The keys and values of all sequences, in one pool of cells. A row attends to the whole pool
/// under a mask, so a step's graph depends on its number of rows and not on whose they are.
class KeyStore {
 public:
  KeyStore(ggml_backend_t backend, const CacheShape& shape, bool is_fast);

  void roll_back(std::size_t sequence, std::size_t length);
  void share(std::size_t from, std::size_t to, std::size_t length);
  /// Gives new rows their cells, which are the same in every layer. The pool may grow.
  void append(const op::CachedAttention& attention, IntegerSpan sequences, IntegerSpan positions);

  bool is_for_fused_attention() const { return is_for_fused_attention_; }
  std::size_t capacity() const { return users_.size(); }
  /// By position.
  const std::vector<std::size_t>& cells(std::size_t sequence) const {
    return sequences_[sequence].cells;
  }
  /// Head size by cells by heads.
  Node keys(Graph& graph, std::size_t layer) const { return graph.borrow(arrays_, 2 * layer); }
  /// As the keys for fused attention. Otherwise cells by head size by heads, as their product with
  /// the scores needs them.
  Node values(Graph& graph, std::size_t layer) const {
    return graph.borrow(arrays_, 2 * layer + 1);
  }

 private:
  struct Sequence {
    std::vector<std::size_t> cells, layer_lengths;
  };
  void make_room(std::size_t cells);

  ggml_backend_t backend_;
  CacheShape shape_;
  bool is_for_fused_attention_;
  std::vector<Sequence> sequences_;
  std::vector<std::size_t> users_;  // How many sequences hold each cell.
  std::shared_ptr<Arrays> arrays_;
};

}  // namespace hushpage::ggml
