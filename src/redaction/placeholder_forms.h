#pragma once

// Placeholders as a language model or a person writes them back: [Person_1], [PERSON 1],
// <PERSON_1>, \[PERSON\_1\] or a bare PERSON_1.

#include <set>
#include <string>

#include "redaction/text_cursor.h"

namespace hushpage::redaction {

class PlaceholderForms {
 public:
  /// It knows the types that go by default. Any other must be added, or be written exactly.
  PlaceholderForms();
  void add_type(const std::string& type);

  /// The name of the placeholder at the cursor, such as "PERSON_1", and the cursor moves past it.
  /// Empty if there is none. JSON writes each backslash twice.
  std::string take(TextCursor& cursor, bool is_json) const;

 private:
  std::set<std::string> types_;  // In capitals.
};

}  // namespace hushpage::redaction
