#include "sources/pages/terms.h"

#include <algorithm>

#include "base/observe.h"
#include "pii/phrase_set.h"
#include "sources/pages/anchors.h"
#include "sources/pages/page_text.h"

namespace hushpage::pages {
namespace {

using Run = std::vector<std::size_t>;

// Footnotes, and a header or footer that the layout left in the text, may stand in a sentence's
// way.
constexpr std::size_t kRunsAtAnEdge = 4;

std::vector<Run> runs_of_body(const PageRecord& record) {
  std::vector<Run> runs;
  for_each_block(record.page.blocks, [&](const Block& block) {
    for_each_text(block, [&](const std::string&, const std::vector<WordSpan>& spans) {
      if (block.is_furniture || spans.empty()) return;
      Run& run = runs.emplace_back();
      for (const WordSpan& span : spans) run.push_back(span.word);
    });
  });
  return runs;
}

class TermSearch {
 public:
  TermSearch(std::span<const Term> terms, const pii::Policy& policy) {
    for (const Term& term : terms) phrases_.add_term(term.text, policy.type_or_personal(term.type));
  }

  void search_page(const PageRecord& record) {
    const PageText text = plain_text_of(record, reading_order(record));
    for (auto& [place, finding] : matches_in(text.passage.text))
      add(std::move(finding), record, text.words_in(place));
  }

  void search_break(const PageRecord& first, const PageRecord& second) {
    const std::vector<Run> ends = runs_of_body(first);
    const std::vector<Run> starts = runs_of_body(second);
    for (const Run& end : std::span(ends).last(std::min(ends.size(), kRunsAtAnEdge))) {
      const PageText before = plain_text_of(first, end);
      const std::size_t seam = before.passage.text.size();
      for (const Run& start : std::span(starts).first(std::min(starts.size(), kRunsAtAnEdge))) {
        const PageText after = plain_text_of(second, start);
        for (const auto& [place, finding] : matches_in(before.passage.text + after.passage.text)) {
          if (place.begin >= seam || place.end <= seam) continue;
          add(finding, first, before.words_in(place));
          add(finding, second, after.words_in({0, place.end - seam}));
        }
      }
    }
  }

  std::vector<Finding> finish() && { return std::move(findings_); }

 private:
  std::vector<std::pair<Range, Finding>> matches_in(const std::string& text) const {
    const pii::Tokens tokens(text);
    std::vector<pii::Claim> hits;
    phrases_.find(tokens, pii::Basis::user, hits);
    std::vector<std::pair<Range, Finding>> matches;
    for (const pii::Claim& hit : hits) {
      const Range place = tokens.text().to_original(hit.place);
      matches.emplace_back(place, Finding{hit.type, Rule::term, std::string(place.in(text)),
                                          std::string(hit.place.in(tokens.text().lower()))});
    }
    return matches;
  }

  void add(Finding finding, const PageRecord& record, Run words) {
    finding.page = record.page.report.number;
    finding.words = std::move(words);
    finding.is_reviewed = true;
    findings_.push_back(std::move(finding));
  }

  pii::PhraseSet phrases_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> find_terms(std::span<const Term> terms, const PageStore& pages,
                                const pii::Policy& policy, const Observer& observer) {
  if (terms.empty()) return {};
  TermSearch search(terms, policy);
  PageRecord previous;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    stop_if_cancelled(observer);
    PageRecord record = pages.at(i);
    search.search_break(previous, record);
    search.search_page(record);
    previous = std::move(record);
  }
  return std::move(search).finish();
}

}  // namespace hushpage::pages
