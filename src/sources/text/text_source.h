#pragma once

// A text file of any format, as a Source.

#include "sources/registry.h"
#include "sources/text/text_file.h"

namespace hushpage::sources {

extern const Adapter kTextAdapter;

/// For Adapter::redacted_extensions.
std::vector<std::string> own_extension(const File& file, const PageOptions& options);

/// A string of UTF-8. It must outlive the source.
std::unique_ptr<Source> open_string(std::string_view text, TextFormat format = TextFormat::text);

/// For a string's parts: calls `use` with each finding and its place in code points.
std::unique_ptr<Writer> place_in_string(std::function<void(const Finding&, Range)> use);

/// Counts the records that lack the fields asked for, so that they are not taken to be clean.
class MissingFields {
 public:
  void note(const Piece& piece) {
    has_values_ = has_values_ || !piece.values.empty();
    if (piece.ends_record) count_ += std::exchange(has_values_, false) ? 0 : 1;
  }
  void report(const TextFile& file, std::vector<std::string>& warnings) const;

 private:
  bool has_values_ = false;
  std::uint64_t count_ = 0;
};

}  // namespace hushpage::sources
