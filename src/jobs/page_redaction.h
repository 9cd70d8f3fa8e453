#pragma once

// From a searched PDF or image to its redacted forms, each read again before it counts.

#include "jobs/page_search.h"
#include "jobs/text_batch.h"
#include "redaction/replacer.h"

namespace hushpage {

/// What was removed from a file and what was flagged, in terms that name nobody.
struct RedactionLog {
  struct Entry {
    int page = 0;
    std::string type, rule;
    std::vector<Box> bars;
  };
  std::vector<Entry> removed;
  std::size_t rejected = 0;
  std::vector<pages::Flag> flags;
};

/// Refuses options that could not work for any file.
void check_page_options(const PageOptions& options, const pii::Policy& policy);

/// The extensions of an input's results, in the order in which `redact_pages` takes them.
std::vector<std::string> result_extensions(const PageOptions& options, std::string_view head,
                                           const std::filesystem::path& input);

struct PageJob {
  const PageOptions& options;
  const pii::Policy& policy;
  redaction::Replacer& replacer;
  const Observer& observer;
  std::string document_name;
};

/// With no result wanted, it only gives out the placeholders.
RedactionLog redact_pages(const PageJob& job, const Bytes& input, const SearchedFile& searched,
                          std::span<const TextRun::Output> results, TextOutcome& outcome);

}  // namespace hushpage
