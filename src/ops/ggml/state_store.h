#pragma once

#include "ops/ggml/graph.h"
#include "ops/integer_operands.h"

namespace hushpage::ggml {

/// ggml's delta rule has square states of 16, 32, 64 or 128; other heads are padded with zeros.
std::size_t state_side(DeltaHeads heads);

/// The convolutions' histories and the delta rule's states. A step with guesses does not write
/// them: it leaves its rows here, and the next pass first applies those that were not rolled back.
class StateStore {
 public:
  /// One operation of one layer.
  using Track = std::size_t;
  static Track track_of(const op::ShortConvolution& convolution) { return 2 * convolution.layer; }
  static Track track_of(const op::GatedDelta& delta) { return 2 * delta.layer + 1; }

  StateStore(ggml_backend_t backend, const CacheShape& shape);

  void roll_back(std::size_t sequence, std::size_t length);
  /// Notes a pass's rows, and returns the waiting ones that must be applied before them.
  std::vector<SequenceRows> append(Track track, const std::vector<SequenceRows>& runs,
                                   bool must_wait);

  /// For each sequence, a row of the delta rule's, or one for each tap but the last.
  Node states(Graph& graph, Track track) const { return graph.borrow(states_, track); }
  /// For the delta rule, each row is followed by its decays and strengths.
  Node waiting_rows(Graph& graph, Track track) const { return graph.borrow(waiting_, track); }
  std::size_t waiting_capacity() const { return waiting_ ? extent((*waiting_)[0], 1) : 0; }

 private:
  struct Progress {
    std::vector<std::size_t> lengths;  // By sequence, with the waiting rows.
    std::vector<SequenceRows> waiting;
  };
  std::vector<Extents> for_each_layer(Extents convolution, Extents delta) const;

  ggml_backend_t backend_;
  CacheShape shape_;
  std::vector<Progress> tracks_;
  std::shared_ptr<Arrays> states_, waiting_;
};

/// Whether a pass's rows must wait: of a step's rows, all but a sequence's first may be wrong.
inline bool has_guesses(Workload workload, std::size_t rows, std::size_t sequences) {
  return workload == Workload::step && rows > sequences;
}

}  // namespace hushpage::ggml
