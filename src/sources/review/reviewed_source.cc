#include "sources/review/reviewed_source.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "pii/tokens.h"

namespace hushpage::sources {
namespace {

[[noreturn]] void refuse_misplaced(std::size_t part) {
  fail(ErrorCode::usage, "a finding of part ", part,
       " is not the text at its place. Scan the file again, with the same options.");
}

// Findings that overlap become one, so that all of both goes.
std::vector<Finding> in_order(std::vector<Finding> findings, std::string_view text) {
  std::ranges::stable_sort(findings, {}, [](const Finding& one) { return one.place.begin; });
  std::vector<Finding> joined;
  for (Finding& finding : findings) {
    if (joined.empty() || !joined.back().place.overlaps(finding.place)) {
      joined.push_back(std::move(finding));
      continue;
    }
    Finding& last = joined.back();
    last.place.end = std::max(last.place.end, finding.place.end);
    last.text = last.place.in(text);
  }
  return joined;
}

class ReviewedParts final : public PartReader {
 public:
  ReviewedParts(std::unique_ptr<PartReader> parts, const Review& review)
      : parts_(std::move(parts)), review_(review) {
    for (const auto& [term, type] : review.terms) terms_.add_term(term, type);
  }

  std::unique_ptr<Part> next() override {
    std::unique_ptr<Part> part = parts_->next();
    if (part && !part->is_on_page) part->reviewed = decision_for(part->passage(), count_++);
    if (const auto beyond = review_.decisions.lower_bound(count_);
        !part && beyond != review_.decisions.end())
      refuse_misplaced(beyond->first);
    return part;
  }

 private:
  Decision decision_for(const Passage& passage, std::size_t number) const {
    const auto listed = review_.decisions.find(number);
    Decision decision = listed == review_.decisions.end() ? Decision() : listed->second;
    for (Finding& finding : decision.findings) {
      if (finding.place.begin > passage.text.size() ||
          finding.place.in(passage.text) != finding.text)
        refuse_misplaced(number);
      if (!finding.is_accepted) decision.kept.push_back(finding);
    }
    std::erase_if(decision.findings, [](const Finding& one) { return !one.is_accepted; });
    if (!review_.terms.empty()) add_terms(passage, decision.findings);
    decision.findings = in_order(std::move(decision.findings), passage.text);
    return decision;
  }

  void add_terms(const Passage& passage, std::vector<Finding>& findings) const {
    const pii::Tokens tokens(passage.text);
    std::vector<pii::Claim> hits;
    terms_.find(tokens, pii::Basis::term, hits);
    for (const pii::Claim& hit : hits) {
      const Range place = tokens.text().to_original(hit.place);
      if (!place.overlaps(passage.body)) continue;
      findings.push_back({.type = hit.type,
                          .rule = Rule::term,
                          .text = std::string(place.in(passage.text)),
                          .identity = std::string(hit.place.in(tokens.text().lower())),
                          .is_sure = true,
                          .place = place,
                          .is_reviewed = true});
    }
  }

  std::unique_ptr<PartReader> parts_;
  const Review& review_;
  pii::PhraseSet terms_;
  std::size_t count_ = 0;
};

class CountingRejected final : public Writer {
 public:
  CountingRejected(std::unique_ptr<Writer> writer, std::uint64_t rejected)
      : writer_(std::move(writer)), rejected_(rejected) {}

  void add(const Part& part, Decision decision) override {
    writer_->add(part, std::move(decision));
  }

  Coverage finish() override {
    Coverage coverage = writer_->finish();
    coverage.rejected += rejected_;
    return coverage;
  }

 private:
  std::unique_ptr<Writer> writer_;
  std::uint64_t rejected_;
};

class ReviewedSource final : public Source {
 public:
  ReviewedSource(std::unique_ptr<Source> source, std::shared_ptr<Review> review)
      : source_(std::move(source)), review_(std::move(review)) {}

  void load(const Reviewed& reviewed) override {
    source_->load(reviewed);
    for (const auto& [part, decision] : review_->decisions) {
      for (const Finding& finding : decision.findings)
        finding.is_accepted ? reviewed.on_value(finding.text, finding.type)
                            : void(rejected_ += finding.flag ? 0 : 1);
    }
    for (const auto& [term, type] : review_->terms) reviewed.on_value(term, type);
  }

  std::vector<Withheld> withheld() const override { return review_->withheld; }

  std::unique_ptr<PartReader> parts() const override {
    return std::make_unique<ReviewedParts>(source_->parts(), *review_);
  }

  std::unique_ptr<Writer> list(Result& result, bool is_one_of_many) const override {
    return source_->list(result, is_one_of_many);
  }

  std::unique_ptr<Writer> redact(std::span<Result* const> results,
                                 const Edits& edits) const override {
    return std::make_unique<CountingRejected>(source_->redact(results, edits), rejected_);
  }

  std::unique_ptr<Parts> reopen(Input saved) const override {
    return source_->reopen(std::move(saved));
  }

 private:
  std::unique_ptr<Source> source_;
  std::shared_ptr<Review> review_;
  std::uint64_t rejected_ = 0;
};

}  // namespace

std::unique_ptr<Source> with_review(std::unique_ptr<Source> source,
                                    std::shared_ptr<Review> review) {
  if (!review) return source;
  return std::make_unique<ReviewedSource>(std::move(source), std::move(review));
}

}  // namespace hushpage::sources
