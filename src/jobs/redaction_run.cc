#include "jobs/redaction_run.h"

#include <set>

#include "base/digest.h"
#include "catalog/names.h"
#include "jobs/scan_lines.h"
#include "sources/text/rewriter.h"

namespace hushpage {

Redaction::Redaction(TextSearch search, std::string hash_key, redaction::Ledger* ledger,
                     const Observer& observer)
    : search_(std::move(search)),
      pages_(search_.finder(), search_.memory(), observer),
      replacer_(search_.finder().policy(), std::move(hash_key), ledger),
      ledger_(ledger),
      observer_(observer) {
  if (ledger == nullptr) return;
  for (const auto& [name, entry] : ledger->entries)
    search_.finder().remember(entry.original, entry.type, search_.memory());
}

void Redaction::report_values_to(const std::function<void(const Value&)>& on_value) {
  if (!on_value) return;
  replacer_.on_replace = [&on_value](const std::string& type, std::string_view text) {
    if (!text.empty()) on_value({type, std::string(text)});
  };
}

TextSearch::Notes Redaction::search(const sources::TextFile& file) {
  return search_.search(file, [&](const sources::Piece& piece) {
    replacer_.reserve_placeholders_in(piece.passage.text);
  });
}

void Redaction::rewrite(const sources::TextFile& file, TextSearch::Notes notes, const Write& write,
                        TextOutcome& outcome) {
  sources::Rewriter rewriter;
  sources::Transcoder encoder = file.encoder();
  MissingFields missing;
  Digest digest;
  std::vector<redaction::Ledger::Reversal> reversals;
  search_.settle(
      file, notes, [&](const sources::Piece& piece, const std::vector<pii::Finding>& findings) {
        std::vector<sources::Edit> edits;
        edits.reserve(findings.size());
        for (const pii::Finding& finding : findings) {
          edits.push_back(
              {finding.claim.place,
               replacer_.replacement_for(finding, finding.claim.place.in(piece.passage.text))});
        }
        const std::string text = rewriter.rewrite(
            piece, edits, [&](std::size_t edit, std::string_view old_text, Range place) {
              ++outcome.values;
              if (ledger_ != nullptr && replacer_.is_reversible(findings[edit].claim.type))
                reversals.push_back({place, std::string(old_text)});
            });
        if (ledger_ != nullptr) digest.add(text);
        missing.note(piece);
        write(encoder.convert(text, false));
      });
  write(encoder.convert("", true));
  missing.report(file, outcome);
  // A redacted file that passes through again must not lose what restores it.
  if (!reversals.empty()) ledger_->files[digest.finish()] = std::move(reversals);
}

SearchedFile Redaction::search_pages(const Bytes& file, const std::filesystem::path& input,
                                     std::string_view findings, const PageOptions& options,
                                     PageReader& reader) {
  const auto reserve = [&](std::string_view text) { replacer_.reserve_placeholders_in(text); };
  if (!findings.empty()) return pages_.load(file, "cannot use its findings", findings, reserve);
  return options.findings.empty() ? pages_.search(file, options, reader, reserve)
                                  : pages_.load_file(file, input, options.findings, reserve);
}

RedactionLog Redaction::rewrite_pages(const Bytes& file, SearchedFile searched,
                                      const PageOptions& options,
                                      std::span<const TextRun::Output> results,
                                      TextOutcome& outcome) {
  pages_.settle(searched);
  const std::string stem = stem_of(outcome.input);
  const PageJob job{options, search_.finder().policy(), replacer_, observer_,
                    options.formats.empty() ? "" : safe_name(stem)};
  RedactionLog log = redact_pages(job, file, searched, results, outcome);
  if (pages_.repeats_a_value(stem)) log.flags.push_back({"file_name"});
  outcome.flags = summarise(log.flags);
  return log;
}

std::vector<ReviewFlag> summarise(const std::vector<pages::Flag>& flags) {
  std::set<std::pair<int, std::string>> distinct;
  for (const pages::Flag& flag : flags) distinct.emplace(flag.page, flag.reason);
  std::vector<ReviewFlag> summary;
  summary.reserve(distinct.size());
  for (const auto& [page, reason] : distinct) summary.push_back({reason, page});
  return summary;
}

}  // namespace hushpage
