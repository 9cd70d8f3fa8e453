#pragma once

#include <vector>

#include "sources/compound/format.h"
#include "sources/office/xml.h"

namespace hushpage::office {

void rebuild_powerpoint(const sources::File& file, sources::Editor& editor,
                        const sources::Write& write);
std::vector<Page> read_powerpoint(const sources::File& file, sources::DocumentReader& reader);

inline bool is_hidden_slide(const Element& slide) {
  return slide.has("show") && !slide.is_true("show");
}

}  // namespace hushpage::office
