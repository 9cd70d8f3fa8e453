// Attention as two products and a softmax, or where FP16 will do, as ggml's fused operation.

#include <algorithm>
#include <cmath>
#include <functional>

#include "ops/ggml/lowering.h"

namespace hushpage::ggml {
namespace {

struct Block {
  std::size_t first, count;
};

std::vector<Block> blocks_of(std::size_t rows, std::size_t step) {
  std::vector<Block> blocks;
  for (std::size_t first = 0; first < rows; first += step)
    blocks.push_back({first, std::min(step, rows - first)});
  return blocks;
}

// Of a matrix with the heads side by side, without a copy: head size by rows by heads.
Node view_by_head(Graph& g, Node matrix, std::size_t size) {
  return ggml_permute(g, g.shaped(matrix, {size, extent(matrix, 0) / size, extent(matrix, 1)}), 0,
                      2, 1, 3);
}

// The same of some rows, and contiguous.
Node by_head(Graph& g, Node matrix, std::size_t size, Block rows) {
  Node view = view_by_head(g, g.rows(matrix, rows.first, rows.count), size);
  return g.shaped(view, extents_of(view));
}

struct Attending {
  Heads heads;
  Node keys, values;  // Laid out as in KeyStore.
  Node mask;          // A table, which may be empty.
  float scale = 1 / std::sqrt(static_cast<float>(heads.size));
  std::size_t most_queries = SIZE_MAX;
  // Optional: further scores, for some queries by head.
  std::function<Node(Node, Block)> more_scores;
};

Node attend(const Lowering& at, const Attending& to) {
  Graph& g = at.g;
  const std::size_t keys = extent(to.keys, 1);
  const std::size_t fitting =
      at.recorded.largest_operand / (sizeof(float) * keys * to.heads.queries);
  Node mask = ggml_is_empty(to.mask) ? nullptr : g.shaped(to.mask, {keys, at.shape.rows});
  std::vector<Node> parts;
  for (const Block block :
       blocks_of(at.shape.rows, std::clamp<std::size_t>(fitting, 1, to.most_queries))) {
    Node queries = by_head(g, at.in[0], to.heads.size, block);
    Node scores = g.product(to.keys, queries);
    if (to.more_scores) scores = ggml_add(g, scores, to.more_scores(queries, block));
    Node own_mask = mask != nullptr ? g.rows(mask, block.first, block.count) : nullptr;
    Node sums = g.product(to.values, ggml_soft_max_ext(g, scores, own_mask, to.scale, 0));
    parts.push_back(
        g.keep(g.shaped(ggml_permute(g, sums, 0, 2, 1, 3), {at.shape.columns, block.count})));
  }
  return g.join(parts, 1);
}

// It holds no scores in memory, so it needs no parts.
Node attend_fused(const Lowering& at, const Attending& to) {
  Graph& g = at.g;
  Node mask = ggml_is_empty(to.mask) ? nullptr
                                     : g.shaped(g.converted(to.mask, GGML_TYPE_F16),
                                                {extent(to.keys, 1), at.shape.rows});
  Node sums = ggml_flash_attn_ext(g, view_by_head(g, at.in[0], to.heads.size), to.keys, to.values,
                                  mask, to.scale, 0, 0);
  ggml_prec_set_acc(sums, GGML_PREC_F32);
  return g.shaped(sums, extents_of(at.shape));
}

Attending within_texts(const Lowering& at, Heads heads) {
  const std::size_t rows = at.shape.rows;
  return {heads, by_head(at.g, at.in[1], heads.size, {0, rows}),
          at.g.shaped(ggml_transpose(at.g, at.in[2]), {rows, heads.size, heads.keys}),
          at.tables[kTextMask]};
}

// For row i of `own` and row j of `others`, the product of `own` with the row of `by_offset` for
// j - i. Each row is multiplied with all the offsets of the two blocks, and a view that shifts by
// one from row to row keeps those that it needs.
Node offset_scores(Graph& g, Node by_offset, Node own_by_head, Block own, Block others) {
  const std::size_t no_offset = extent(by_offset, 1) / 2;
  const std::size_t last = own.count - 1;
  const Block offsets{no_offset + others.first - (own.first + last), others.count + last};
  Node all = g.product(by_head(g, by_offset, extent(own_by_head, 0), offsets), own_by_head);
  return ggml_view_3d(g, all, wide(others.count), wide(own.count), all->ne[2],
                      all->nb[1] - (last > 0 ? sizeof(float) : 0), all->nb[2],
                      last * sizeof(float));
}

}  // namespace

Node Lowering::operator()(const op::Attention& attention) const {
  const Heads heads = attention.heads;
  if (!fuses_attention(heads, recorded.is_fast)) return attend(*this, within_texts(*this, heads));
  const auto rounded = [&](Node matrix) {
    return view_by_head(g, g.converted(matrix, GGML_TYPE_F16), heads.size);
  };
  return attend_fused(*this, {heads, rounded(in[1]), rounded(in[2]), tables[kTextMask]});
}

Node Lowering::operator()(const op::DisentangledAttention& attention) const {
  const Heads heads = attention.heads;
  Node position_queries = ggml_get_rows(g, in[3], tables[kRisingBuckets]);
  Node position_keys = ggml_get_rows(g, in[4], tables[kFallingBuckets]);
  // Two blocks of this many rows have twice as many offsets.
  const auto side = static_cast<std::size_t>(
      std::sqrt(recorded.largest_operand / (2 * sizeof(float) * heads.queries)));

  Attending to = within_texts(*this, heads);
  to.scale = 1 / std::sqrt(3 * static_cast<float>(heads.size));
  to.most_queries = side;
  to.more_scores = [&](Node queries, Block asking) {
    std::vector<Node> parts;
    for (const Block asked : blocks_of(shape.rows, side)) {
      const Extents extents{asked.count, asking.count, heads.queries};
      Node of_queries = offset_scores(g, position_keys, queries, asking, asked);
      Node of_keys =
          offset_scores(g, position_queries, by_head(g, in[1], heads.size, asked), asked, asking);
      of_keys = g.shaped(of_keys, {asking.count, asked.count, heads.queries});
      parts.push_back(ggml_add(g, g.shaped(of_queries, extents),
                               g.shaped(ggml_transpose(g, of_keys), extents)));
    }
    return g.join(parts, 0);
  };
  return attend(*this, to);
}

Node Lowering::operator()(const op::CachedAttention& attention) const {
  const KeyStore& store = recorded.cache().keys;
  if (extent(tables[kCacheMask], 0) != store.capacity() * shape.rows)
    fail(ErrorCode::internal, "cached_attention: the layers of a pass have different rows");
  // Writes `fresh` in pieces of `size` values.
  const auto write = [&](Node held, Node fresh, std::size_t size, Node places) {
    const auto pieces = [&](Node all) {
      return g.shaped(all, {size, static_cast<std::size_t>(ggml_nelements(all)) / size});
    };
    return g.shaped(g.keep(ggml_set_rows(g, pieces(held), pieces(fresh), places)),
                    extents_of(held));
  };
  const Heads heads = attention.heads;
  Node keys = write(store.keys(g, attention.layer), in[1], heads.size, tables[kKeyRows]);
  if (store.is_for_fused_attention()) {
    Node values = write(store.values(g, attention.layer), in[2], heads.size, tables[kKeyRows]);
    return attend_fused(*this, {heads, keys, values, tables[kCacheMask]});
  }
  Node values = write(store.values(g, attention.layer), in[2], 1, tables[kValuePlaces]);
  return attend(*this, {heads, keys, values, tables[kCacheMask]});
}

}  // namespace hushpage::ggml
