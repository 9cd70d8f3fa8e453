#pragma once

// All that a graph needs to know of a pass's integers, as tables of indices and masks. They are
// made on the host for every pass, and only their sizes shape the graph.

#include <string>

#include "ops/ggml/recorded_pass.h"

namespace hushpage::ggml {

using Table = std::variant<Floats, Integers>;

std::size_t size_of(const Table& table);

/// Of a gather: the rows. If the source has several parts: a row of each part for every row, and
/// then which of all those to take.
/// Of attention within texts: the mask, or nothing for one text; then, for DeBERTa's, the buckets
/// by rising distance, and by falling.
enum TextTable { kTextMask, kRisingBuckets, kFallingBuckets };
/// Of cached attention: the mask, the row of each key's head and, unless values lie as keys do, the
/// place of each value.
enum CacheTable { kCacheMask, kKeyRows, kValuePlaces };
/// A recurrent operation has these for the waiting rows, and then again for its own.
/// - The convolution lays the histories before the rows. kSources holds the rows under each tap,
///   and kResults the new histories.
/// - The delta rule takes runs of equal length, padded with a row of zeros that changes no state.
///   kSources holds those runs, and kResults where each row is among them.
enum RunTable { kStateRows, kSources, kResults, kRunTables };

struct Tables {
  /// Checks the integers, and enters the rows in the pass's cache.
  explicit Tables(const RecordedPass& recorded);

  std::vector<Table> all;
  /// For each operation, where its own begin. The layers of a network share theirs.
  std::vector<std::size_t> firsts;
};

}  // namespace hushpage::ggml
