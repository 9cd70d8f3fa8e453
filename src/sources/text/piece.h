#pragma once

// A text file as a series of pieces, each small enough to hold, whose bodies make up the file.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "document/passage.h"
#include "hushpage/text_options.h"
#include "sources/decoders/escapes.h"
#include "sources/text/encoding.h"

namespace hushpage::sources {

/// A cell or a string of the file itself. In prose and markup, a piece's whole text is one.
struct Value {
  Range text;  ///< In the passage.
  /// Where fields were asked for: its column, or its path in its record.
  std::string field;
  /// Where fields were asked for: the place in `raw` of each of its characters.
  std::vector<std::uint32_t> character_places;
};

/// A part of the passage that the file writes in one way, such as a string within a cell.
struct Scope {
  static constexpr std::size_t kNone = SIZE_MAX;

  Range text, raw;
  Quoting quoting = Quoting::none;
  std::size_t parent = kNone;  ///< The index of the scope around it.
  std::uint32_t depth = 0;
  /// For a key of JSON: how deep its object lies, and which that is. Otherwise 0.
  std::uint32_t object_depth = 0;
  std::uint64_t object = 0;
};

struct Piece {
  /// The file's own text, as UTF-8, with the passage's context.
  std::string raw;
  Range raw_body;
  /// Its text decoded. The attributes of inline tags come later here than in the file.
  Passage passage;
  std::vector<Value> values;
  /// In order of their starts in the passage.
  std::vector<Scope> scopes;
  /// For each byte of the passage, its place in `raw`; empty if they are the same.
  std::vector<std::uint32_t> raw_places;
  /// Tags and other parts of `raw` that stay even within a finding, in order of their starts.
  std::vector<Range> syntax;

  /// Where the rows start that do not fit their table's header, counted from 1.
  std::vector<std::uint64_t> misfit_lines;

  /// Where fields were asked for, and in JSON Lines, a record ends with its piece.
  bool ends_record = false;
  /// Where the record's line starts in `raw`, if it does so in this piece.
  std::optional<std::size_t> record_start;

  /// The parts of `raw` that hold some text of the passage: several, if syntax lies between them.
  std::vector<Range> raw_parts(Range text) const;
  /// From the first of those to the last.
  Range to_raw(Range text) const;
  /// Where fields were asked for: in characters from the start of the value, as a parser gives it.
  Range in_value(Range text) const;
  /// The value that holds a byte of the passage.
  const Value& value_at(std::size_t offset) const;
  /// The index of the innermost scope that holds a byte of the passage, or Scope::kNone.
  std::size_t scope_at(std::size_t offset) const;
  /// Keeps its memory for the next.
  void clear();
};

/// How many line feeds it has.
std::uint64_t count_lines(std::string_view text);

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
std::unique_ptr<PieceReader> read_markup(Decoder decoder, bool is_html);

/// By the extension, and without a known one, by the first characters.
TextFormat choose_format(const std::filesystem::path& path, Decoder decoder, bool has_fields);
/// The same, with the extension in lower case and the start of the text.
TextFormat format_of(const std::string& extension, std::string_view start, bool has_fields);

}  // namespace hushpage::sources
