#include "ops/ggml/tables.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/arithmetic.h"

namespace hushpage::ggml {
namespace {

using Runs = std::vector<SequenceRows>;

constexpr float kHidden = -std::numeric_limits<float>::infinity();

void push(Integers& table, std::size_t index) { table.push_back(static_cast<std::int32_t>(index)); }

const Integers& integers_of(const Tensor& tensor) {
  const auto* values = std::get_if<Integers>(&value_of(tensor).content);
  if (values == nullptr) fail(ErrorCode::internal, "a pass cannot use the integers that it makes");
  return *values;
}

std::vector<Table> gather_tables(const Integers& rows, Shape source, std::size_t part_rows) {
  check_rows(rows, source);
  if (source.rows <= part_rows) return {rows};
  std::vector<Integers> parts(divide_up(source.rows, part_rows), Integers(rows.size()));
  Integers choices;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto row = static_cast<std::size_t>(rows[i]);
    parts[row / part_rows][i] = static_cast<std::int32_t>(row % part_rows);
    push(choices, row / part_rows * rows.size() + i);
  }
  parts.push_back(std::move(choices));
  return {parts.begin(), parts.end()};
}

Floats text_mask(const Tensor& lengths, std::size_t rows) {
  if (!lengths) return {};
  check_lengths(integers_of(lengths), rows);
  if (lengths.rows() == 1) return {};
  Floats mask(rows * rows, kHidden);
  std::size_t first = 0;
  for (const std::size_t length : integers_of(lengths)) {
    for (std::size_t row = first; row < first + length; ++row)
      std::fill_n(&mask[row * rows + first], length, 0);
    first += length;
  }
  return mask;
}

std::vector<Table> cache_tables(const KeyStore& store, Heads heads, const Integers& sequences,
                                const Integers& positions) {
  const std::size_t capacity = store.capacity();
  Floats mask(sequences.size() * capacity, kHidden);
  Integers keys;
  Integers values;
  for (std::size_t row = 0; row < sequences.size(); ++row) {
    const auto seen = std::span(store.cells(sequences[row])).first(positions[row] + 1);
    for (const std::size_t cell : seen) mask[row * capacity + cell] = 0;
    for (std::size_t head = 0; head < heads.keys; ++head) push(keys, head * capacity + seen.back());
    if (store.is_for_fused_attention()) continue;
    for (std::size_t i = 0; i < heads.keys * heads.size; ++i)
      push(values, i * capacity + seen.back());
  }
  std::vector<Table> tables(3);
  tables[kCacheMask] = std::move(mask);
  tables[kKeyRows] = std::move(keys);
  tables[kValuePlaces] = std::move(values);
  return tables;
}

std::array<Integers, kRunTables> convolution_tables(const Runs& runs, std::size_t taps) {
  const std::size_t history = taps - 1;
  // Where the run's rows lie, counted from the oldest of its history.
  const auto place = [&](std::size_t run, std::size_t i) {
    return i < history ? run * history + i
                       : runs.size() * history + runs[run].first_row + i - history;
  };
  std::array<Integers, kRunTables> tables;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (std::size_t i = 0; i < history; ++i) {
      push(tables[kStateRows], runs[run].sequence * history + i);
      push(tables[kResults], place(run, runs[run].rows + i));
    }
  }
  for (std::size_t tap = 0; tap < taps; ++tap) {
    for (std::size_t run = 0; run < runs.size(); ++run) {
      for (std::size_t i = 0; i < runs[run].rows; ++i) push(tables[kSources], place(run, i + tap));
    }
  }
  return tables;
}

std::array<Integers, kRunTables> delta_tables(const Runs& runs, std::size_t zero_row) {
  std::size_t length = 0;
  for (const SequenceRows& run : runs) length = std::max(length, run.rows);
  if (length > 1) length = round_up(length, 4);  // Fewer lengths make fewer graphs.
  std::array<Integers, kRunTables> tables;
  for (const SequenceRows& run : runs) {
    push(tables[kStateRows], run.sequence);
    for (std::size_t i = 0; i < length; ++i) {
      if (i < run.rows) push(tables[kResults], tables[kSources].size());
      push(tables[kSources], i < run.rows ? run.first_row + i : zero_row);
    }
  }
  return tables;
}

// Returns where one operation's tables begin.
struct TableMaker {
  // An operation's kind, the integers that it reads, and whatever else its tables depend on.
  using Key = std::tuple<std::size_t, const void*, const void*, std::vector<std::size_t>>;

  const RecordedPass& recorded;
  const Operation& operation;
  const std::vector<Tensor>& in;
  std::vector<Table>& all;
  std::map<Key, std::size_t>& made;

  template <typename Make>
  std::size_t once(const Tensor& first, const Tensor& second, std::vector<std::size_t> rest,
                   const Make& make) const {
    const auto [entry, is_new] = made.try_emplace(
        {operation.kind.index(), first.storage().get(), second.storage().get(), std::move(rest)},
        all.size());
    if (is_new) std::ranges::move(make(), std::back_inserter(all));
    return entry->second;
  }

  template <typename Make>
  std::size_t recurrent(StateStore::Track track, const Tensor& sequences, const Make& make) const {
    StateStore& store = recorded.cache().states;
    const Runs runs = rows_by_sequence(integers_of(sequences), recorded.cache().shape);
    const Runs waiting = store.append(
        track, runs, has_guesses(recorded.pass.workload, sequences.rows(), runs.size()));
    std::vector<std::size_t> rest;
    for (const SequenceRows& run : waiting)
      rest.insert(rest.end(), {run.sequence, run.first_row, run.rows});
    return once(sequences, {}, std::move(rest), [&] {
      std::vector<Table> tables;
      std::ranges::move(make(waiting, store.waiting_capacity(), true), std::back_inserter(tables));
      std::ranges::move(make(runs, sequences.rows(), false), std::back_inserter(tables));
      return tables;
    });
  }

  std::size_t operator()(const auto&) const { return 0; }

  std::size_t operator()(const op::Gather&) const {
    const Shape source = in[0].shape();
    return once(in[1], {}, {source.rows, source.columns}, [&] {
      return gather_tables(integers_of(in[1]), source,
                           rows_per_part(source.columns, recorded.largest_operand));
    });
  }

  // A GPU's sines of large angles are too coarse.
  std::size_t operator()(const op::RotaryTable& rotary) const {
    Floats table(operation.shape.size());
    fill_rotary_table(integers_of(in[0]), operation.shape.columns, rotary.theta, table.data());
    all.emplace_back(std::move(table));
    return all.size() - 1;
  }

  std::size_t operator()(const op::SpanSums& spans) const {
    Integers ends;
    for (std::size_t i = 0; i < operation.shape.rows; ++i)
      push(ends, std::min(i / spans.widths + i % spans.widths, in[0].rows() - 1));
    all.emplace_back(std::move(ends));
    return all.size() - 1;
  }

  std::size_t operator()(const op::Attention&) const {
    return once(in[3], {}, {in[0].rows()},
                [&] { return std::vector<Table>{text_mask(in[3], in[0].rows())}; });
  }

  std::size_t operator()(const op::DisentangledAttention&) const {
    return once(in[5], in[6], {in[3].rows()}, [&] {
      const Integers& buckets = integers_of(in[5]);
      check_buckets(buckets, in[3].rows());
      return std::vector<Table>{text_mask(in[6], in[0].rows()), buckets,
                                Integers(buckets.rbegin(), buckets.rend())};
    });
  }

  std::size_t operator()(const op::CachedAttention& attention) const {
    KeyStore& store = recorded.cache().keys;
    store.append(attention, integers_of(in[3]), integers_of(in[4]));
    return once(in[3], in[4], {}, [&] {
      return cache_tables(store, attention.heads, integers_of(in[3]), integers_of(in[4]));
    });
  }

  std::size_t operator()(const op::ShortConvolution& convolution) const {
    check_fits(convolution, in[1].shape(), recorded.cache().shape);
    return recurrent(StateStore::track_of(convolution), in[2],
                     [&](const Runs& runs, std::size_t, bool are_waiting) {
                       auto tables = convolution_tables(runs, in[1].rows());
                       if (are_waiting) tables[kSources].clear();  // Their results were given.
                       return tables;
                     });
  }

  std::size_t operator()(const op::GatedDelta& delta) const {
    check_fits(delta, recorded.cache().shape);
    return recurrent(StateStore::track_of(delta), in[5],
                     [](const Runs& runs, std::size_t rows, bool are_waiting) {
                       auto tables = delta_tables(runs, rows);
                       if (are_waiting) tables[kResults].clear();
                       return tables;
                     });
  }
};

}  // namespace

std::size_t size_of(const Table& table) {
  return std::visit([](const auto& values) { return values.size(); }, table);
}

Tables::Tables(const RecordedPass& recorded) {
  std::map<TableMaker::Key, std::size_t> made;
  for (const Operation& operation : recorded.operations) {
    const TableMaker maker{recorded, operation, operation.operands, all, made};
    firsts.push_back(operation.shape.size() == 0 ? 0 : std::visit(maker, operation.kind));
  }
}

}  // namespace hushpage::ggml
