#include "sources/review/review.h"

#include <nlohmann/json.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "sources/pages/findings_file.h"
#include "text/settings_file.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

Finding finding_of(const Setting& json, const pii::Policy& policy) {
  json.allow_only({"accept", "type", "text", "context", "in", "identity", "rule", "score", "part",
                   "start", "flag", "about", "reason", "reviewed"});
  Finding finding = pages::read_judgement(json, policy);
  if (finding.text.empty()) json["text"].reject("must be the text at its place");
  finding.place = {json["start"].count(), json["start"].count() + finding.text.size()};
  return finding;
}

void read_into(Review& review, std::string_view json, const File& input, const Context& context) {
  // Another version's findings differ, and then the version is the cause to name.
  std::optional<Error> fault;
  const Setting file =
      Setting::parse(without_byte_order_mark(json), "findings", [&](const Setting& item) {
        try {
          review.decisions[item["part"].count()].findings.push_back(
              finding_of(item, context.policy));
        } catch (const Error& error) {
          if (!fault) fault = error;
        }
      });
  pages::check_findings_file(file, input.input.sha256(), kReviewVersion);
  if (fault) fail(fault->code(), fault->what());
  file.allow_only({"format", "version", "file", "sha256", "terms", "findings", "flags", "files",
                   "withheld", "parts", "notes"});
  review.withheld = pages::read_withheld(file["withheld"], 0);

  for (const Setting& flag : file["flags"].items()) {
    flag.allow_only({"reason", "part"});
    flag["reason"].one_of({name_of(FlagReason::language)});
    review.decisions[flag["part"].count()].keeps_unknown_language = true;
  }
  for (const std::string& term : context.terms)
    review.terms.emplace_back(term, pii::TypeId::personal);
  for (const Setting& item : file["terms"].items()) {
    const pages::Term term = pages::read_term(item);
    review.terms.emplace_back(term.text, context.policy.type_or_personal(term.type));
  }
  for (const Setting& nested : file["files"].items()) {
    nlohmann::ordered_json pages = nested.json();
    const std::string hash = nested["sha256"].text();
    if (!pages["terms"].is_null() && !pages["terms"].is_array())
      nested["terms"].reject("must be a list");
    for (const Setting& term : file["terms"].items()) pages["terms"].push_back(term.json());
    review.pages.emplace(hash, Review::Pages{pages.dump()});
  }
}

}  // namespace

std::string_view Review::take_pages_of(const Input& input) {
  auto [entry, end] = pages.equal_range(input.sha256());
  while (entry != end && std::exchange(entry->second.is_taken, true)) ++entry;
  if (entry == end) fail(ErrorCode::input, "the findings file has nothing of it");
  return entry->second.json;
}

std::shared_ptr<Review> read_review(const File& file, const Context& context) {
  auto review = std::make_shared<Review>();
  pages::use_findings_of(file,
                         [&](std::string_view json) { read_into(*review, json, file, context); });
  return review;
}

}  // namespace hushpage::sources
