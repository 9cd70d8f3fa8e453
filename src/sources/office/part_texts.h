#pragma once

#include "sources/compound/texts.h"
#include "sources/office/xml.h"

namespace hushpage::office {

/// Has every text and attribute of a part edited, but for those that its Application edits.
void edit_texts(Element& root, const std::string& area, sources::Editor& editor);

/// For Passage::Location: "slide 2, notes". `outer` may be empty.
std::string area_within(const std::string& outer, std::string_view inner);

/// The text of an element such as `w:t`, whose spaces count.
sources::Run run_in(Element& element);

}  // namespace hushpage::office
