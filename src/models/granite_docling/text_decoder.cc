#include "models/granite_docling/text_decoder.h"

#include <numeric>

namespace hushpage::granite_docling {

using Integers = std::vector<std::int32_t>;

TextDecoder::TextDecoder(Ops& ops, const Llama& llama, std::size_t sequences)
    : ops_(ops), llama_(llama), cache_(ops.make_cache(llama.cache_shape(sequences))) {}

TokenId TextDecoder::prefill(std::size_t sequence, std::span<const TokenId> prompt,
                             TokenId image_token, std::span<const Tensor> tiles,
                             std::size_t shared) {
  // The tiles' rows are laid before the embedded text, and `order` interleaves the two.
  Integers text;
  Integers order;
  std::int32_t next_image_row = 0;
  std::int32_t next_text_row = 0;
  for (const Tensor& tile : tiles) next_text_row += static_cast<std::int32_t>(tile.rows());
  for (const TokenId token : prompt) {
    order.push_back(token == image_token ? next_image_row++ : next_text_row++);
    if (token != image_token) text.push_back(token);
  }
  order.erase(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(shared));
  Integers positions(order.size());
  std::iota(positions.begin(), positions.end(), shared);

  enum Input { kText, kOrder, kSequences, kPositions, kLastRow, kFirstTile };
  Pass pass{"granite-docling prefill",
            Workload::bulk,
            {ops_.upload_integers(text), ops_.upload_integers(order),
             ops_.upload_integers(Integers(order.size(), static_cast<std::int32_t>(sequence))),
             ops_.upload_integers(positions),
             ops_.upload_integers(Integers{positions.back() - positions.front()})},
            cache_.get()};
  pass.inputs.insert(pass.inputs.end(), tiles.begin(), tiles.end());
  const std::vector<Tensor> outputs = ops_.run(pass, [&](std::span<const Tensor> in) {
    std::vector<Tensor> parts(in.begin() + kFirstTile, in.end());
    parts.push_back(ops_.gather(llama_.embeddings, in[kText]));
    const Tensor hidden = llama_(ops_, ops_.gather(ops_.concatenate(parts), in[kOrder]),
                                 llama_.place(ops_, in[kSequences], in[kPositions]));
    return std::vector{llama_.next_tokens(ops_, ops_.gather(hidden, in[kLastRow]))};
  });
  return ops_.read_integers(outputs.front()).front();
}

std::vector<TokenId> TextDecoder::step(std::span<const StepRow> rows) {
  Integers tokens;
  Integers sequences;
  Integers positions;
  for (const StepRow& row : rows) {
    tokens.push_back(row.token);
    sequences.push_back(static_cast<std::int32_t>(row.sequence));
    positions.push_back(static_cast<std::int32_t>(row.position));
  }
  enum Input { kTokens, kSequences, kPositions };
  const Pass pass{"granite-docling step",
                  Workload::step,
                  {ops_.upload_integers(tokens), ops_.upload_integers(sequences),
                   ops_.upload_integers(positions)},
                  cache_.get()};
  const std::vector<Tensor> outputs = ops_.run(pass, [&](std::span<const Tensor> in) {
    const Tensor hidden = llama_(ops_, ops_.gather(llama_.embeddings, in[kTokens]),
                                 llama_.place(ops_, in[kSequences], in[kPositions]));
    return std::vector{llama_.next_tokens(ops_, hidden)};
  });
  return ops_.read_integers(outputs.front());
}

void TextDecoder::roll_back(std::size_t sequence, std::size_t length) {
  cache_->roll_back(sequence, length);
}

}  // namespace hushpage::granite_docling
