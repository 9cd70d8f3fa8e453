#pragma once

// The tags of XML and HTML. Our own reader, since a redaction must know where each character lies
// in the file, and must also read markup that is cut short or stands within other text.

#include <string_view>
#include <vector>

#include "text/code_points.h"

namespace hushpage::sources {

struct Tag {
  enum class Kind {
    none,  ///< The "<" is text.
    start,
    end,
    comment,
    cdata,
    declaration,  ///< A document type, an entity or a processing instruction.
  };
  struct Attribute {
    /// Without a name, `value` is a run of words that have no value, such as "checked disabled".
    Range name, value;
    bool is_quoted = false;
  };

  Kind kind = Kind::none;
  std::size_t end = 0;
  /// An element's name, or else all between the delimiters.
  Range inside;
  std::vector<Attribute> attributes;
  bool closes_itself = false;
  /// More text could make it longer, or make it a tag.
  bool is_cut_short = false;
};

/// `at` is the place of a "<".
Tag tag_at(std::string_view text, std::size_t at);

/// Where the text after a start tag ends if it is HTML's script or style, in which "<" is text.
/// For any other tag, its own end.
std::size_t raw_text_end(std::string_view text, const Tag& tag);

/// What an element does to the text around it.
enum class Role {
  data,     ///< Not HTML's: a field, labelled by its name.
  inside,   ///< It may stand within a word.
  raised,   ///< The same, but a number in it is a footnote mark.
  line,     ///< It starts a line.
  block,    ///< It starts a paragraph.
  term,     ///< It names what follows.
  meaning,  ///< What a term names.
  table,
  row,
  cell,
};

/// `name` is without its prefix. XML shares only the plainest of HTML's names.
Role role_of(std::string_view name, bool is_xml);
/// Such as <br>, which has no end tag.
bool is_void(std::string_view name);

}  // namespace hushpage::sources
