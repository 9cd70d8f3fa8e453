#pragma once

// The file that a reviewer edits. docs/review.md describes it.

#include <functional>

#include "sources/pages/page_json.h"

namespace hushpage::redaction {

inline constexpr std::string_view kFindingsFormat = "hushpage-findings";

/// With a line for each finding, unless `is_one_line`.
void write_findings_file(const std::string& name, const pages::FileFindings& findings,
                         const pages::PageStore& pages, bool is_one_line,
                         const std::function<void(std::string_view)>& write);

/// Rectangles come back as findings. A mistake is a usage error that names its key.
pages::FileFindings read_findings_file(std::string_view json, pages::PageStore& pages);

}  // namespace hushpage::redaction
