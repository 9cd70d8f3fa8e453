// The two operations that carry a state from pass to pass. See StateStore and RunTable.

#include <cmath>

#include "ops/ggml/lowering.h"

namespace hushpage::ggml {
namespace {

// What taking states through some rows gives: one value for each row, and the new states.
struct Advanced {
  Node rows, states;
};

// `advance` takes the old states, the rows and the tables of their runs.
template <typename Advance>
Node run_recurrent(const Lowering& at, StateStore::Track track, Node rows,
                   std::size_t rows_per_state, const Advance& advance) {
  Graph& g = at.g;
  const StateStore& store = at.recorded.cache().states;
  Node states = store.states(g, track);
  const auto from_held = [&](Node some_rows, std::span<const Node> tables) {
    return advance(ggml_get_rows(g, states, tables[kStateRows]), some_rows, tables);
  };
  if (Node places = at.tables[kStateRows]; !ggml_is_empty(places)) {
    Node settled = from_held(store.waiting_rows(g, track), at.tables).states;
    g.keep(ggml_set_rows(g, states, settled, places));
  }
  const std::span<const Node> own = at.tables.subspan(kRunTables);
  const Advanced advanced = from_held(rows, own);
  const std::size_t sequences = extent(own[kStateRows], 0) / rows_per_state;
  g.keep(has_guesses(at.recorded.pass.workload, at.shape.rows, sequences)
             ? ggml_cpy(g, rows, g.view_rows(store.waiting_rows(g, track), 0, at.shape.rows))
             : ggml_set_rows(g, states, advanced.states, own[kStateRows]));
  return advanced.rows;
}

Advanced apply_delta_rule(Graph& g, DeltaHeads heads, Node states, Node rows, Node sources) {
  const std::size_t side = state_side(heads);
  const std::size_t runs = extent(states, 1);
  const std::size_t count = extent(sources, 0);
  Node padded = ggml_get_rows(g, ggml_pad(g, rows, 0, 1, 0, 0), sources);

  std::size_t column = 0;
  // The next `number` heads of each row, widened to `width`.
  const auto take = [&](std::size_t number, std::size_t size, std::size_t width) {
    Node x = g.shaped(g.columns(padded, column, number * size), {size, number, count / runs, runs});
    column += number * size;
    return size < width ? ggml_pad(g, x, static_cast<int>(width - size), 0, 0, 0) : x;
  };
  // Of length sqrt(side / divisor). ggml would give key heads to value heads in turns.
  const auto take_keys = [&](std::size_t divisor) {
    Node x =
        ggml_rms_norm(g, take(heads.keys, heads.key_size, side), 1e-6F / static_cast<float>(side));
    x = ggml_scale(g, x, 1 / std::sqrt(static_cast<float>(divisor)));
    if (heads.keys == heads.values) return x;
    x = ggml_repeat_4d(g, g.shaped(x, {side, 1, heads.keys, count}), wide(side),
                       wide(heads.values / heads.keys), wide(heads.keys), wide(count));
    return g.shaped(x, {side, heads.values, count / runs, runs});
  };
  Node queries = take_keys(heads.key_size);  // ggml divides by the root of `side`.
  Node keys = take_keys(side);
  Node values = take(heads.values, heads.value_size, side);
  Node decays = take(heads.values, 1, 1);
  Node strengths = take(heads.values, 1, 1);
  Node both = ggml_gated_delta_net(g, queries, keys, values, decays, strengths,
                                   g.shaped(states, {side, side, heads.values, runs}), 1);
  return {both, g.shaped(g.view_rows(both, count, side * runs), extents_of(states))};
}

}  // namespace

Node Lowering::operator()(const op::ShortConvolution& convolution) const {
  const std::size_t taps = extent(in[1], 1);
  Node all = run_recurrent(*this, StateStore::track_of(convolution), in[0], taps - 1,
                           [&](Node histories, Node rows, std::span<const Node> runs) {
                             Node joined = ggml_concat(g, histories, rows, 1);
                             return Advanced{joined, ggml_get_rows(g, joined, runs[kResults])};
                           });
  Node terms = g.shaped(ggml_get_rows(g, all, tables.subspan(kRunTables)[kSources]),
                        {shape.columns, shape.rows, taps});
  terms = g.shaped(ggml_mul(g, terms, g.shaped(in[1], {shape.columns, 1, taps})),
                   {shape.columns, shape.rows * taps});
  Node sum = g.view_rows(terms, 0, shape.rows);
  for (std::size_t tap = 1; tap < taps; ++tap)
    sum = ggml_add(g, sum, g.view_rows(terms, tap * shape.rows, shape.rows));
  return ggml_silu(g, sum);
}

Node Lowering::operator()(const op::GatedDelta& delta) const {
  const DeltaHeads heads = delta.heads;
  Node log_decays =
      ggml_mul(g, ggml_softplus(g, ggml_add(g, in[1], in[4])), ggml_neg(g, ggml_exp(g, in[3])));
  Node rows = g.join(std::array{in[0], log_decays, ggml_sigmoid(g, in[2])}, 0);
  Node padded =
      run_recurrent(*this, StateStore::track_of(delta), rows, 1,
                    [&](Node states, Node some_rows, std::span<const Node> runs) {
                      return apply_delta_rule(g, heads, states, some_rows, runs[kSources]);
                    });
  return g.columns(ggml_get_rows(g, padded, tables.subspan(kRunTables)[kResults]), 0,
                   heads.value_size, heads.values, state_side(heads));
}

}  // namespace hushpage::ggml
