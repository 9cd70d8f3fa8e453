// Presidio's analyzer and anonymizer, as of its version 2.2.

#include <algorithm>
#include <set>

#include "server/json_body.h"
#include "server/presidio_anonymizer.h"
#include "server/presidio_recognizers.h"
#include "server/queue.h"
#include "server/service.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

using Names = std::vector<std::string>;

// Presidio's names for each of our types. The first is given unless a request asks for another:
// our rules do not say which country a number is of.
const std::map<std::string, Names> kNames = {
    {"person", {"PERSON"}},
    {"address", {"LOCATION", "ADDRESS"}},
    {"location", {"LOCATION"}},
    {"phone", {"PHONE_NUMBER"}},
    {"email", {"EMAIL_ADDRESS"}},
    {"date", {"DATE_TIME"}},
    {"birth_date", {"DATE_TIME"}},
    {"organization", {"ORGANIZATION"}},
    {"url", {"URL"}},
    {"age", {"AGE"}},
    {"age_over_89", {"AGE"}},
    {"card", {"CREDIT_CARD"}},
    {"iban", {"IBAN_CODE"}},
    {"bank_account", {"US_BANK_NUMBER"}},
    {"ip_address", {"IP_ADDRESS"}},
    {"secret", {"SECRET"}},
    {"username", {"USERNAME"}},
    {"id_number", {"ID"}},
    {"case_number", {"ID"}},
    {"medical_id", {"ID", "UK_NHS", "US_MBI", "DE_HEALTH_INSURANCE"}},
    {"passport", {"US_PASSPORT", "UK_PASSPORT", "DE_PASSPORT", "ES_PASSPORT", "IT_PASSPORT"}},
    {"driver_license",
     {"US_DRIVER_LICENSE", "UK_DRIVING_LICENCE", "DE_FUEHRERSCHEIN", "IT_DRIVER_LICENSE"}},
    {"national_id",
     {"US_SSN", "US_ITIN", "UK_NINO", "CA_SIN", "DE_TAX_ID", "DE_ID_CARD", "ES_NIF", "ES_NIE",
      "IT_FISCAL_CODE", "ID"}},
};

// Presidio reports these, which our default policy keeps.
const Names kUsuallyReported = {"location", "date", "url"};
const Names kReportedIfAsked = {"organization", "age", "age_over_89"};

jobs::Options reporting(const Names& types) {
  jobs::Options options;
  for (const std::string& type : types) options.add("operator", type + "=placeholder");
  return options;
}

// A policy's own type keeps its name, in capitals.
Names names_of(std::string type) {
  if (const auto known = kNames.find(type); known != kNames.end()) return known->second;
  std::ranges::transform(type, type.begin(), [](unsigned char c) { return std::toupper(c); });
  return {type};
}

std::set<std::string> supported_names(Service& service) {
  const jobs::Settings settings = service.settings_for(jobs::kScan, reporting(kUsuallyReported));
  Names types = service.session.redactor(settings)->types();
  for (const char* only_on_pages : {"barcode", "face", "signature", "unread"})
    std::erase(types, only_on_pages);
  types.insert(types.end(), kReportedIfAsked.begin(), kReportedIfAsked.end());
  std::set<std::string> all;
  for (const std::string& type : types) {
    for (std::string& name : names_of(type)) all.insert(std::move(name));
  }
  return all;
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

  jobs::Options options() const {
    if (asked_.empty()) return reporting(kUsuallyReported);
    Names types = kUsuallyReported;
    types.insert(types.end(), kReportedIfAsked.begin(), kReportedIfAsked.end());
    std::erase_if(types, [&](const std::string& type) { return name_of(type).empty(); });
    return reporting(types);
  }

  Json describe(const std::string& utf8, const std::vector<Finding>& findings) {
    std::vector<Recognized> all;
    for (const Finding& finding : findings) {
      if (std::string name = name_of(finding.type); !name.empty()) {
        all.push_back({std::move(name), finding.start, finding.end, jobs::json_of(finding)["score"],
                       "hushpage", finding.type});
      }
    }
    recognizers_.find(utf8, time_, all);
    const std::u32string text = to_utf32(utf8);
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

  // Empty if it was not asked for.
  std::string name_of(const std::string& type) const {
    const Names names = names_of(type);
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
  Analysis analysis(body, supported_names(service), call.observer);
  const jobs::Settings settings = service.settings_for(jobs::kScan, analysis.options());
  if (!body["text"]) body["text"].reject("");
  call.ticket->wait_for_turn(call.observer);
  Json results = Json::array();
  for (const std::string& text :
       body["text"].is_text() ? Names{body["text"].text()} : body["text"].texts())
    results.push_back(analysis.describe(text, service.session.scan(text, settings, call.observer)));
  Reply reply{jobs::dump(body["text"].is_text() ? results[0] : results)};
  if (!analysis.unsupported().empty())
    reply.headers["X-Hushpage-Unsupported"] = analysis.unsupported();
  return reply;
}

}  // namespace

std::vector<Route> presidio_routes(Service& service) {
  const auto replace = [](Call& call) {
    call.ticket->wait_for_turn(call.observer);
    return Reply{jobs::dump(anonymize(json_body_of(call)))};
  };
  return {{"POST", "/analyze", Lane::text, std::bind_front(analyze, std::ref(service)),
           Dialect::presidio},
          {"POST", "/anonymize", Lane::text, replace, Dialect::presidio},
          {"GET", "/supportedentities", Lane::none,
           [&](Call&) { return Reply{jobs::dump(supported_names(service))}; }, Dialect::presidio}};
}

}  // namespace hushpage::server
