#pragma once

// The texts within a workbook's codes.

#include <string>
#include <string_view>
#include <vector>

#include "sources/compound/texts.h"
#include "sources/office/xml.h"

namespace hushpage::office {

/// Has the literals of a part's number formats edited, and the texts of its printed headers.
void edit_codes(Element& part, sources::Editor& editor);

/// The texts of a printed header or footer, and between them its codes such as `&P`.
std::vector<std::string> split_print_codes(std::string_view header);

}  // namespace hushpage::office
