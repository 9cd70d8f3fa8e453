#pragma once

// The file that a reviewer edits. docs/review.md describes it.

#include <functional>

#include "pii/policy.h"
#include "sources/pages/page_json.h"
#include "sources/registry.h"
#include "text/settings_file.h"

namespace hushpage::pages {

inline constexpr std::string_view kFindingsFormat = "hushpage-findings";

/// With a line for each finding, unless `is_one_line`.
void write_findings_file(const std::string& name, const FileFindings& findings,
                         const PageStore& pages, const pii::Policy& policy, bool is_one_line,
                         const std::function<void(std::string_view)>& write);

/// Calls `use` with the content of a file's findings, and names them in any error. Of several
/// findings files that stand a line each, it gives this file's.
void use_findings_of(const sources::File& file, const std::function<void(std::string_view)>& use);

/// Refuses findings of another version, or of another file than that with this SHA-256.
void check_findings_file(const Setting& file, const std::string& sha256, std::size_t version);

// What both versions have.
/// A finding without its place.
Finding read_judgement(const Setting& json, const pii::Policy& policy);
Term read_term(const Setting& json);
/// Its flag, and whom it is about.
void add_remarks(const Finding& finding, nlohmann::ordered_json& json);
/// Of a file with so many `pages`.
std::vector<sources::Withheld> read_withheld(const Setting& list, std::size_t pages);

/// Rectangles come back as findings. A mistake is a usage error that names its key.
FileFindings read_findings_file(std::string_view json, const std::string& sha256,
                                const pii::Policy& policy, PageStore& pages);

}  // namespace hushpage::pages
