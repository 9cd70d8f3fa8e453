#pragma once

// From a PDF or an image and its findings to its redacted forms, each verified.

#include "sources/pages/page_json.h"
#include "sources/registry.h"

namespace hushpage::pages {

/// Free memory goes back to the system only this often, since the next page needs as much again.
inline constexpr int kPagesPerTrim = 16;

/// Refuses options that could not work for any file.
void check_page_options(const PageOptions& options, const pii::Policy& policy);

/// Refuses a label or a reason that could not be drawn.
void check_label(const std::string& text);

/// The ground for removing it: its own, or that of the options. It may be empty.
std::string reason_for(const Finding& finding, const PageOptions& options,
                       const pii::Policy& policy);

/// In the order in which `redact_pages` takes the results.
std::vector<std::string> redacted_extensions(const sources::File& file, const PageOptions& options);

struct PageJob {
  Bytes input;
  const PageStore& pages;
  const sources::Context& context;
  const PageOptions& options;
  const sources::Edits& edits;
  std::span<sources::Result* const> results;
};

void note_incomplete(const PageReport& page, sources::Coverage& coverage);

/// Counts the findings in `coverage`, and notes there the pages that could not be drawn this time.
void redact_pages(const PageJob& job, FileFindings findings, sources::Coverage& coverage);

}  // namespace hushpage::pages
