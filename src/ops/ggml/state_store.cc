#include "ops/ggml/state_store.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/fail.h"

namespace hushpage::ggml {

std::size_t state_side(DeltaHeads heads) {
  return std::bit_ceil(std::max({heads.key_size, heads.value_size, std::size_t{16}}));
}

StateStore::StateStore(ggml_backend_t backend, const CacheShape& shape)
    : backend_(backend),
      shape_(shape),
      tracks_(2 * shape.recurrent_layers, {std::vector<std::size_t>(shape.sequences)}) {
  if (tracks_.empty()) return;
  const std::size_t side = state_side(shape.delta_heads);
  // CUDA says that it has any size, and then aborts.
  if (side > 128 || shape.convolution_taps < 2) {
    fail(
        ErrorCode::model,
        "on a GPU, a DeltaNet needs heads of at most 128 and two taps or more. Pass --device cpu.");
  }
  grow(states_, backend,
       for_each_layer({shape.delta_heads.columns(), (shape.convolution_taps - 1) * shape.sequences},
                      {side * side * shape.delta_heads.values, shape.sequences}));
}

std::vector<Extents> StateStore::for_each_layer(Extents convolution, Extents delta) const {
  std::vector<Extents> extents;
  for (std::size_t layer = 0; layer < shape_.recurrent_layers; ++layer)
    extents.insert(extents.end(), {convolution, delta});
  return extents;
}

void StateStore::roll_back(std::size_t sequence, std::size_t length) {
  for (Track track = 0; track < tracks_.size(); ++track) {
    auto& [lengths, waiting] = tracks_[track];
    if (length >= lengths[sequence]) continue;
    const auto run = std::ranges::find(waiting, sequence, &SequenceRows::sequence);
    const std::size_t forgotten = lengths[sequence] - length;
    if (length == 0) {
      const std::size_t bytes = ggml_nbytes((*states_)[track]) / shape_.sequences;
      ggml_backend_tensor_memset((*states_)[track], 0, sequence * bytes, bytes);
      if (run != waiting.end()) waiting.erase(run);
    } else if (run != waiting.end() && forgotten < run->rows) {
      run->rows -= forgotten;
    } else {
      fail(ErrorCode::internal, "a recurrent state cannot be rewound that far");
    }
    lengths[sequence] = length;
  }
}

std::vector<SequenceRows> StateStore::append(Track track, const std::vector<SequenceRows>& runs,
                                             bool must_wait) {
  const std::size_t rows = runs.back().first_row + runs.back().rows;
  if (must_wait && rows > waiting_capacity()) {
    const DeltaHeads heads = shape_.delta_heads;
    const std::size_t larger = std::bit_ceil(std::max<std::size_t>(rows, 16));
    grow(waiting_, backend_,
         for_each_layer({heads.columns(), larger}, {heads.columns() + 2 * heads.values, larger}));
  }
  auto& [lengths, waiting] = tracks_[track];
  for (const SequenceRows& run : runs) lengths[run.sequence] += run.rows;
  return std::exchange(waiting, must_wait ? runs : std::vector<SequenceRows>());
}

}  // namespace hushpage::ggml
