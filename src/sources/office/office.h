#pragma once

// DOCX, XLSX and PPTX, with their templates and their forms with macros.

#include <string>

#include "sources/compound/format.h"
#include "sources/office/package.h"

namespace hushpage::office {

extern const sources::CompoundFormat kWordFormat, kExcelFormat, kPowerPointFormat;

/// The extension of the usual file of its kind, such as ".docx", if the archive is one of these.
/// Otherwise its main part's own extension, or "" if it has none.
std::string office_extension_of(const sources::Input& archive);

}  // namespace hushpage::office
