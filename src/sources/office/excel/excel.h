#pragma once

#include <vector>

#include "sources/compound/format.h"

namespace hushpage::office {

void rebuild_excel(const sources::File& file, sources::Editor& editor, const sources::Write& write);
std::vector<Page> read_excel(const sources::File& file, sources::DocumentReader& reader);

}  // namespace hushpage::office
