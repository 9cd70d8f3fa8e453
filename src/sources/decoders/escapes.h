#pragma once

// The ways in which a file writes a character as something else, read and written.

#include <string>
#include <string_view>

#include "sources/decoders/mapped_text.h"

namespace hushpage::sources {

struct Escape {
  std::string meaning;   ///< UTF-8, never empty.
  std::size_t size = 0;  ///< 0 if there is no escape.

  explicit operator bool() const { return size != 0; }
};

/// One kind of escape.
struct Escapes {
  std::string_view first_bytes;
  /// Reads the escape that a text starts with.
  Escape (*read)(std::string_view text);
};

/// JSON's, and no others.
extern const Escapes kJsonEscapes;
/// Those of JSON, Python, JavaScript and C.
extern const Escapes kStringEscapes;
/// Markdown's, and those of a string's that can be told from a path or a command without quotes
/// around them: "\n4111" is one, "CORP\nuria" is none.
extern const Escapes kLooseEscapes;
/// Percent signs that spell UTF-8.
extern const Escapes kPercentEscapes;
/// The same or Latin-1, and a plus sign for a space.
extern const Escapes kFormEscapes;
/// XML's and HTML's character references.
extern const Escapes kReferences;
/// CSV's doubled quotes.
extern const Escapes kDoubledQuotes;
/// None, for text that is taken as it stands.
extern const Escapes kNoEscapes;

/// `text` itself if it has no escape; otherwise its meaning, which `storage` then holds.
MappedView unescape(const MappedView& text, const Escapes& escapes, MappedText& storage);

/// The place of the first `quote` from `at` that no backslash escapes, or of the line's end.
std::size_t string_end(std::string_view text, std::size_t at, char quote);

/// Whether the backslashes of a word or a quoted string part folders: "C:\temp\nuria".
bool is_windows_path(std::string_view text);
/// kStringEscapes, unless the backslashes of a quoted string are plainly something else.
const Escapes& escapes_of_string(std::string_view text);

/// How text is written at a place of a file.
enum class Quoting {
  none,
  cell,  ///< Of an Office file, which has no need of escapes here.
  markdown,
  csv_bare,
  csv_quoted,
  json_string,
  json_number,
  single_quoted,
  percent,
  xml_text,
  xml_attribute,
  bare_attribute,
  xml_comment,
  cdata,
};

/// What a bare cell or a number needs beyond this, quotes around the whole, is the Rewriter's job.
std::string escape(std::string_view text, Quoting quoting);

}  // namespace hushpage::sources
