#pragma once

// One run of redaction: all its files are searched before any is rewritten.

#include "jobs/page_redaction.h"
#include "jobs/text_search.h"

namespace hushpage {

class Redaction {
 public:
  /// `ledger` may be null.
  Redaction(TextSearch search, std::string hash_key, redaction::Ledger* ledger,
            const Observer& observer);
  Redaction(const Redaction&) = delete;
  Redaction& operator=(const Redaction&) = delete;

  /// See TextBatch. `on_value` must outlive this.
  void report_values_to(const std::function<void(const Value&)>& on_value);

  TextSearch::Notes search(const sources::TextFile& file);
  void rewrite(const sources::TextFile& file, TextSearch::Notes notes, const Write& write,
               TextOutcome& outcome);

  /// `findings` is the content of its findings file, if that is in memory.
  SearchedFile search_pages(const Bytes& file, const std::filesystem::path& input,
                            std::string_view findings, const PageOptions& options,
                            PageReader& reader);
  RedactionLog rewrite_pages(const Bytes& file, SearchedFile searched, const PageOptions& options,
                             std::span<const TextRun::Output> results, TextOutcome& outcome);

  std::string safe_name(const std::string& name) const { return pages_.safe_name(name); }

 private:
  TextSearch search_;
  PageSearch pages_;
  redaction::Replacer replacer_;
  redaction::Ledger* ledger_;
  const Observer& observer_;
};

/// Each reason once for each page.
std::vector<ReviewFlag> summarise(const std::vector<pages::Flag>& flags);

}  // namespace hushpage
