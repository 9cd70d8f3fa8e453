#pragma once

#include <string>
#include <vector>

#include "hushpage/redact.h"

namespace hushpage::cli {

/// A table of a redaction's inputs, with the results and the verdict of each.
std::string summary_of(const std::vector<FileOutcome>& outcomes);

/// Such as "unread writing (pages 1, 3); poor OCR (page 2)". In a text file it names lines.
std::string describe_flags(const std::vector<ReviewFlag>& flags);

}  // namespace hushpage::cli
