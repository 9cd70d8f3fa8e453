#include "jobs/write_redacted.h"

#include "redaction/verify_text.h"

namespace hushpage {

Search::Watcher watcher_for(redaction::Replacer& replacer) {
  Search::Watcher watcher{std::bind_front(&redaction::Replacer::see_text, &replacer)};
  if (replacer.makes_up())
    watcher.on_value = std::bind_front(&redaction::Replacer::see_value, &replacer);
  return watcher;
}

decltype(sources::Edits::on_change) note_reversals(
    const redaction::Replacer& replacer, std::vector<redaction::Ledger::Reversal>& reversals) {
  return [&](const sources::Finding& finding, std::string_view old_text, Range place) {
    if (replacer.is_reversible(finding.type)) reversals.push_back({place, std::string(old_text)});
  };
}

sources::Coverage write_redacted(const sources::Source& source, const Search& search,
                                 Search::Notes notes, redaction::Replacer& replacer,
                                 sources::Edits edits, std::span<sources::Result* const> results) {
  const pii::Policy& policy = search.finder().policy();
  redaction::TextVerifier verifier(policy, search.observer());
  edits.replacement_for = [&](const sources::Finding& finding) {
    std::string replacement = replacer.replacement_for(finding);
    if (policy[finding.type].makes_up()) verifier.expect_stand_in(replacement);
    return replacement;
  };
  const std::unique_ptr<sources::Writer> writer = source.redact(results, edits);
  search.decide(source, notes, [&](const sources::Part& part, sources::Decision decision) {
    for (const sources::Finding& finding : decision.findings) {
      if (!part.is_on_page && !replacer.leaves_whole(finding))
        verifier.expect_gone(part.passage(), finding);
    }
    for (const sources::Finding& finding : decision.kept) verifier.expect_kept(finding.text);
    writer->add(part, std::move(decision));
  });
  sources::Coverage coverage = writer->finish();
  if (const auto saved = source.reopen(results.front()->read_back()))
    verifier.verify(*saved, source);
  return coverage;
}

}  // namespace hushpage
