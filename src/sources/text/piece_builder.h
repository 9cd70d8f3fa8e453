#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sources/text/piece.h"

namespace hushpage::sources {

/// Collects what the decoders make of a piece: its passage, and the way back to the file.
class PieceBuilder {
 public:
  Piece& piece() { return piece_; }
  Passage& passage() { return piece_.passage; }
  std::size_t size() const { return piece_.passage.text.size(); }
  /// The place in the file of a byte of the passage.
  std::size_t place(std::size_t at) const { return is_mapped_ ? piece_.raw_places[at] : at; }

  void copy(const MappedView& text);
  /// Adds what stands for the file's syntax, such as a line end for a tag, from `raw_place` on.
  void put(std::string_view text, std::size_t raw_place);
  /// Syntax that must stay even if a finding reaches across it.
  void keep(Range raw);

  /// What is added up to `close` is written so in the file, within the quotings that are open.
  void open(Quoting quoting, Range raw);
  void close();
  /// How many quotings are open.
  std::size_t depth() const { return open_ == Scope::kNone ? 0 : piece_.scopes[open_].depth + 1; }
  /// Tells JSON objects apart, for Scope::object.
  std::uint64_t new_object() { return ++objects_; }

  /// For text that would split a value if it stood in its place, such as an inline tag's attribute.
  /// `field` gets its place later.
  void postpone(const MappedView& text, Quoting quoting, Passage::Field field);
  /// Adds what was postponed. `raw_place` is where the text before it ends.
  void add_postponed(std::size_t raw_place);

  /// A row that does not fit its header, by a byte of the passage.
  void report_misfit(std::size_t at);
  /// `first_line` is the number of the line in which `raw` starts.
  void finish(std::string_view raw, std::uint64_t first_line, Piece& piece);

 private:
  struct Postponed {
    MappedText text;
    Quoting quoting;
    Passage::Field field;
    std::size_t scope;
  };

  void start_map();

  Piece piece_;
  bool is_mapped_ = false;
  std::size_t open_ = Scope::kNone;
  std::uint64_t objects_ = 0;
  std::vector<Postponed> postponed_;
  std::vector<std::size_t> misfit_places_;
};

}  // namespace hushpage::sources
