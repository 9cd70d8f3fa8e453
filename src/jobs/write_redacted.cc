#include "jobs/write_redacted.h"

#include "redaction/verify_text.h"

namespace hushpage {

sources::Coverage write_redacted(const sources::Source& source, const Search& search,
                                 Search::Notes notes, redaction::Replacer& replacer,
                                 sources::Edits edits, std::span<sources::Result* const> results) {
  edits.replacement_for = [&](const sources::Finding& finding) {
    return replacer.replacement_for(finding);
  };
  const std::unique_ptr<sources::Writer> writer = source.redact(results, edits);
  redaction::TextVerifier verifier(search.finder().policy(), search.observer());
  search.decide(source, notes, [&](const sources::Part& part, sources::Decision decision) {
    for (const sources::Finding& finding : decision.findings) {
      if (!part.is_on_page && !replacer.leaves_whole(finding))
        verifier.expect_gone(part.passage(), finding);
    }
    writer->add(part, std::move(decision));
  });
  sources::Coverage coverage = writer->finish();
  if (const auto saved = source.reopen(results.front()->read_back()))
    verifier.verify(*saved, source);
  return coverage;
}

}  // namespace hushpage
