#pragma once

// A text file as a series of pieces, each small enough to hold, whose bodies make up the file.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "document/passage.h"
#include "hushpage/redact.h"
#include "sources/text/encoding.h"

namespace hushpage::sources {

/// How a value is written in its file.
enum class Quoting { none, markdown, csv_bare, csv_quoted, json_string, json_number };

struct Value {
  Range text;  ///< In the passage.
  Quoting quoting = Quoting::none;
  std::string field;  ///< Where fields were asked for: its column, or its path in its record.
};

struct Piece {
  /// The file's own text, as UTF-8, with the passage's context.
  std::string raw;
  Range raw_body;
  /// Its values without their quotes and escapes.
  Passage passage;
  std::vector<Value> values;
  /// For each byte of the passage, its place in `raw`; empty if they are the same.
  std::vector<std::uint32_t> raw_places;

  /// The rows that do not fit their table's header, counted from 1: the file's rows in CSV, and its
  /// lines in other formats.
  std::vector<std::uint64_t> misfit_rows;

  /// Where fields were asked for, and in JSON Lines, a record ends with its piece.
  bool ends_record = false;
  /// Where the record's line starts in `raw`, if it does so in this piece.
  std::optional<std::size_t> record_start;

  Range to_raw(Range text) const {
    return raw_places.empty() ? text : Range{raw_places[text.begin], raw_places[text.end]};
  }
  /// Keeps its memory for the next.
  void clear();
  /// The value that holds a byte of the passage.
  const Value& value_at(std::size_t offset) const;
};

/// Failures give the cause alone.
class PieceReader {
 public:
  virtual ~PieceReader() = default;
  /// False at the end.
  virtual bool read(Piece& piece) = 0;
  virtual std::uint64_t bytes_read() const = 0;
};

/// With `fields`, only those values are in the passages.
std::unique_ptr<PieceReader> read_pieces(Decoder decoder, TextFormat format,
                                         const std::vector<std::string>& fields);
std::unique_ptr<PieceReader> read_prose(Decoder decoder, Quoting quoting);
std::unique_ptr<PieceReader> read_csv(Decoder decoder, const std::vector<std::string>& fields);
std::unique_ptr<PieceReader> read_json(Decoder decoder, bool has_lines,
                                       const std::vector<std::string>& fields);

/// By the extension, and without a known one, by the first characters.
TextFormat choose_format(const std::filesystem::path& path, Decoder decoder, bool has_fields);

}  // namespace hushpage::sources
