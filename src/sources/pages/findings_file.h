#pragma once

// The file that a reviewer edits. docs/review.md describes it.

#include <functional>

#include "pii/policy.h"
#include "sources/pages/page_json.h"

namespace hushpage::pages {

inline constexpr std::string_view kFindingsFormat = "hushpage-findings";

/// With a line for each finding, unless `is_one_line`.
void write_findings_file(const std::string& name, const FileFindings& findings,
                         const PageStore& pages, const pii::Policy& policy, bool is_one_line,
                         const std::function<void(std::string_view)>& write);

/// Rectangles come back as findings. A mistake is a usage error that names its key.
FileFindings read_findings_file(std::string_view json, const pii::Policy& policy, PageStore& pages);

}  // namespace hushpage::pages
