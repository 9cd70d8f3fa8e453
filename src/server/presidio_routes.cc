// Presidio's analyzer and anonymizer, as of its version 2.2.

#include <algorithm>
#include <set>

#include "server/json_body.h"
#include "server/presidio_anonymizer.h"
#include "server/presidio_names.h"
#include "server/presidio_recognizers.h"
#include "server/queue.h"
#include "server/service.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

// Presidio reports these, which our default policy keeps.
const Names kUsuallyReported = {"location", "date", "url"};
const Names kReportedIfAsked = {"organization", "age", "age_over_89"};

// Those that the server's policy, or the request's, removes from text, and the rest that Presidio
// has.
Names types_of(Service& service, const jobs::Options& policy) {
  Names types = service.session.redactor(service.settings_for(jobs::kScan, policy))->types();
  for (const char* only_on_pages : {"barcode", "face", "signature", "unread"})
    std::erase(types, only_on_pages);
  for (const Names& further : {kUsuallyReported, kReportedIfAsked})
    types.insert(types.end(), further.begin(), further.end());
  return types;
}

std::set<std::string> names_of_types(const Names& types) {
  std::set<std::string> all;
  for (const std::string& type : types) {
    for (std::string& name : names_of_type(type)) all.insert(std::move(name));
  }
  return all;
}

// A request may choose a built-in one.
jobs::Options policy_of(const Call& call, const Setting& body = {}) {
  jobs::Options options;
  options.add("policy", call.fields.text("policy"));
  add_as_option("policy", body["policy"], options);
  return options;
}

Json json_of(const Recognized& result) {
  Json metadata = {{"recognizer_name", result.recognizer}};
  if (result.own_type) metadata["hushpage_type"] = *result.own_type;
  return {{"entity_type", result.entity},
          {"start", result.start},
          {"end", result.end},
          {"score", result.score},
          {"analysis_explanation", nullptr},
          {"recognition_metadata", std::move(metadata)}};
}

// Those that we do not know go back in a header, and clients limit its size.
Names entities_of(const Setting& body) {
  constexpr std::size_t kMostBytes = 8000;
  Names names = body["entities"].texts();
  std::size_t bytes = 0;
  for (const std::string& name : names) bytes += name.size() + 1;
  if (bytes > kMostBytes) body["entities"].reject(concat("are limited to ", kMostBytes, " bytes"));
  return names;
}

class Analysis {
 public:
  Analysis(const Setting& body, std::set<std::string> supported, const Observer& observer)
      : asked_(entities_of(body)), recognizers_(body), time_(observer) {
    if (body["score_threshold"]) least_score_ = score_of(body["score_threshold"]);
    read_allow_list(body);
    supported.merge(recognizers_.entities());
    for (const std::string& name : asked_) {
      if (!supported.contains(name))
        unsupported_ += (unsupported_.empty() ? "" : ",") + encode_uri_path(name);
    }
    if (!asked_.empty() && std::ranges::none_of(asked_, [&](const std::string& name) {
          return supported.contains(name);
        }))
      body["entities"].reject("has none of those that /supportedentities lists");
  }

  const std::string& unsupported() const { return unsupported_; }

  // A type that is not asked for is kept, so that it cannot take the place of one that is.
  void add_operators(const Names& types, jobs::Options& options) const {
    if (asked_.empty()) {
      for (const std::string& type : kUsuallyReported)
        options.add("operator", type + "=placeholder");
      return;
    }
    for (const std::string& type : types)
      options.add("operator",
                  type + (first_asked(names_of_type(type)).empty() ? "=keep" : "=placeholder"));
  }

  // As in Presidio, values of different types may overlap: `forms` has those that were joined.
  Json describe(const std::string& utf8, const std::vector<Finding>& findings,
                const std::vector<Finding>& forms) {
    const std::u32string text = to_utf32(utf8);
    std::vector<Recognized> all;
    for (const Finding& finding : findings) {
      const auto first = std::ranges::lower_bound(forms, finding.start, {}, &Finding::start);
      const auto end = std::ranges::lower_bound(forms, finding.end, {}, &Finding::start);
      std::string entity;
      for (const Finding& form : std::span(first, end)) {
        const bool is_same = form.type == finding.type;
        if (is_same && entity.empty()) entity = form.entity;
        if (!is_same) add(form, form.entity, text, all);
      }
      add(finding, entity, text, all);
    }
    recognizers_.find(utf8, time_, all);
    Json results = Json::array();
    for (const Recognized& result : without_duplicates(std::move(all))) {
      if (result.score >= least_score_ &&
          !is_allowed(to_utf8(text.substr(result.start, result.end - result.start))))
        results.push_back(json_of(result));
    }
    return results;
  }

 private:
  void read_allow_list(const Setting& body) {
    const Names terms = body["allow_list"].texts();
    if (!body["allow_list_match"] || body["allow_list_match"].one_of({"exact", "regex"}) == 0)
      return allowed_.insert(terms.begin(), terms.end());
    std::string choices;
    for (const std::string& term : terms)
      choices += (choices.empty() || term.empty() ? "" : "|") + term;
    allowed_pattern_.emplace(choices, body["regex_flags"], body["allow_list"]);
  }

  bool is_allowed(const std::string& value) {
    bool is_found = allowed_.contains(value);
    if (allowed_pattern_)
      allowed_pattern_->find(value, time_, [&](std::size_t, std::size_t) { is_found = true; });
    return is_found;
  }

  void add(const Finding& finding, const std::string& form, std::u32string_view text,
           std::vector<Recognized>& all) const {
    constexpr std::size_t kLabelReach = 40;
    const std::size_t from = finding.start - std::min(finding.start, kLabelReach);
    std::string name = first_asked(names_of_value(
        finding.type, form, to_utf8(text.substr(finding.start, finding.end - finding.start)),
        to_utf8(text.substr(from, finding.start - from))));
    if (name.empty()) return;
    all.push_back({std::move(name), finding.start, finding.end, jobs::json_of(finding)["score"],
                   "hushpage", finding.type});
  }

  // Empty if none was asked for.
  std::string first_asked(const Names& names) const {
    const auto name = asked_.empty() ? names.begin() : std::ranges::find_first_of(names, asked_);
    return name == names.end() ? "" : *name;
  }

  Names asked_;
  AdHocRecognizers recognizers_;
  SearchTime time_;
  std::set<std::string> allowed_;
  std::optional<ClientPattern> allowed_pattern_;
  double least_score_ = 0;
  std::string unsupported_;
};

Reply analyze(Service& service, Call& call) {
  const Setting body = json_body_of(call);
  jobs::Options options = policy_of(call, body);
  const Names types = types_of(service, options);
  Analysis analysis(body, names_of_types(types), call.observer);
  analysis.add_operators(types, options);
  const auto redactor = service.session.redactor(service.settings_for(jobs::kScan, options));
  if (!body["text"]) body["text"].reject("");
  call.ticket->wait_for_turn(call.observer);
  Json results = Json::array();
  for (const std::string& text :
       body["text"].is_text() ? Names{body["text"].text()} : body["text"].texts()) {
    std::vector<Finding> forms = redactor->find_forms(text, call.observer);
    std::ranges::stable_sort(forms, {}, &Finding::start);
    results.push_back(analysis.describe(text, redactor->scan(text, call.observer), forms));
  }
  Reply reply{jobs::dump(body["text"].is_text() ? results[0] : results)};
  if (!analysis.unsupported().empty())
    reply.headers["X-Hushpage-Unsupported"] = analysis.unsupported();
  return reply;
}

Route rewriting(const char* path, Json (*rewrite)(const Setting&)) {
  const auto answer = [rewrite](Call& call) {
    const Setting body = json_body_of(call);
    refuse_policy(call, body);
    call.ticket->wait_for_turn(call.observer);
    return Reply{jobs::dump(rewrite(body))};
  };
  return {"POST", path, Lane::prompts, answer, Dialect::presidio};
}

Route listing(const char* path, const Names& names) {
  return {"GET", path, Lane::none, [names](Call&) { return Reply{jobs::dump(names)}; },
          Dialect::presidio};
}

}  // namespace

std::vector<Route> presidio_routes(Service& service) {
  const auto entities = [&](Call& call) {
    return Reply{jobs::dump(names_of_types(types_of(service, policy_of(call))))};
  };
  return {{"POST", "/analyze", Lane::prompts, std::bind_front(analyze, std::ref(service)),
           Dialect::presidio},
          rewriting("/anonymize", anonymize),
          rewriting("/deanonymize", deanonymize),
          {"GET", "/supportedentities", Lane::none, entities, Dialect::presidio},
          listing("/recognizers", {"hushpage"}),
          listing("/anonymizers", {"replace", "redact", "mask", "hash", "encrypt", "keep"}),
          listing("/deanonymizers", {"decrypt", "deanonymize_keep"})};
}

}  // namespace hushpage::server
