#include "ops/ggml/key_store.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/fail.h"

namespace hushpage::ggml {

KeyStore::KeyStore(ggml_backend_t backend, const CacheShape& shape, bool is_fast)
    : backend_(backend),
      shape_(shape),
      is_for_fused_attention_(fuses_attention(shape.heads, is_fast)),
      sequences_(shape.sequences, {{}, std::vector<std::size_t>(shape.layers)}) {}

void KeyStore::roll_back(std::size_t sequence, std::size_t length) {
  auto& [cells, layer_lengths] = sequences_[sequence];
  for (std::size_t& held : layer_lengths) held = std::min(held, length);
  for (; cells.size() > length; cells.pop_back()) --users_[cells.back()];
}

void KeyStore::share(std::size_t from, std::size_t to, std::size_t length) {
  const Sequence& source = sequences_[from];
  Sequence& target = sequences_[to];
  if (shape_.recurrent_layers > 0 || !target.cells.empty() ||
      length > std::ranges::min(source.layer_lengths))
    fail(ErrorCode::internal, "sequence ", from, " cannot share ", length, " positions");
  std::ranges::fill(target.layer_lengths, length);
  target.cells = source.cells;
  target.cells.resize(length);
  for (const std::size_t cell : target.cells) ++users_[cell];
}

// Growing copies the pool and ends its graphs, while a spare cell costs as much as a used one.
void KeyStore::make_room(std::size_t cells) {
  const std::size_t needed = cells + capacity() - std::ranges::count(users_, 0);
  if (needed <= capacity()) return;
  const std::size_t larger = round_up(needed + needed / 4, 256);
  const Heads heads = shape_.heads;
  const Extents keys{heads.size, larger, heads.keys};
  const Extents values = is_for_fused_attention_ ? keys : Extents{larger, heads.size, heads.keys};
  std::vector<Extents> extents;
  for (std::size_t layer = 0; layer < shape_.layers; ++layer)
    extents.insert(extents.end(), {keys, values});
  grow(arrays_, backend_, extents, is_for_fused_attention_ ? GGML_TYPE_F16 : GGML_TYPE_F32);
  users_.resize(larger);
}

void KeyStore::append(const op::CachedAttention& attention, IntegerSpan sequences,
                      IntegerSpan positions) {
  check_fits(attention, shape_);
  for (const auto& [index, first_row, rows] : rows_by_sequence(sequences, shape_)) {
    auto& [cells, layer_lengths] = sequences_[index];
    std::size_t length = layer_lengths[attention.layer];
    for (const std::int32_t position : positions.subspan(first_row, rows))
      check_position(position, length++, shape_);
    if (length > cells.size()) make_room(length - cells.size());
    for (std::size_t cell = 0; cells.size() < length; ++cell) {
      if (users_[cell] > 0) continue;
      users_[cell] = 1;
      cells.push_back(cell);
    }
    layer_lengths[attention.layer] = length;
  }
}

}  // namespace hushpage::ggml
