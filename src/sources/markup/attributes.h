#pragma once

// What a start tag's attributes are called, and what they call their element.

#include <string_view>

#include "sources/markup/tag.h"
#include "sources/tables/key_path.h"
#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// The value of an attribute, whose name is given between spaces: " type ". Empty if there is none.
std::string_view attribute_of(std::string_view text, const Tag& tag, std::string_view name);

/// The label that an attribute gives to the element's text or value, as in <field name="dob"> and
/// <input type="password">. Empty if there is none.
std::string_view name_in_attributes(std::string_view text, const Tag& tag, bool is_data);

/// Postpones each value, as a field. `path` has entered the element.
void add_attributes(const MappedView& text, const Tag& tag, bool is_data, const KeyPath& path,
                    PieceBuilder& out);

/// Without its namespace.
inline std::string_view local_name(std::string_view name) {
  return name.substr(name.rfind(':') + 1);
}

}  // namespace hushpage::sources
