// Presidio's analyzer and anonymizer, as of its version 2.2.

#include <algorithm>
#include <set>

#include "server/json_body.h"
#include "server/presidio_anonymizer.h"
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
    {"medical_id", {"ID", "UK_NHS", "US_MBI", "DE_HEALTH_INSURANCE"}},
    {"passport", {"US_PASSPORT", "UK_PASSPORT", "DE_PASSPORT", "ES_PASSPORT", "IT_PASSPORT"}},
    {"driver_license",
     {"US_DRIVER_LICENSE", "UK_DRIVING_LICENCE", "DE_FUEHRERSCHEIN", "IT_DRIVER_LICENSE"}},
    {"national_id",
     {"US_SSN", "US_ITIN", "UK_NINO", "CA_SIN", "DE_TAX_ID", "DE_ID_CARD", "ES_NIF", "ES_NIE",
      "IT_FISCAL_CODE", "ID"}},
};

std::set<std::string> supported_names() {
  std::set<std::string> all;
  for (const auto& [type, names] : kNames) all.insert(names.begin(), names.end());
  return all;
}

class Analysis {
 public:
  explicit Analysis(const Setting& body)
      : asked_(body["entities"].texts()),
        allowed_(body["allow_list"].texts()),
        least_score_(body["score_threshold"] ? body["score_threshold"].fraction() : 0) {
    // To pass over these would be to miss what the client relies on.
    if (!body["ad_hoc_recognizers"].items().empty())
      body["ad_hoc_recognizers"].reject("are not supported. Put them in the server's --policy.");
    if (body["allow_list_match"]) body["allow_list_match"].one_of({"exact"});
    const std::set<std::string> supported = supported_names();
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

  // Presidio reports what our default policy keeps.
  jobs::Options options() const {
    jobs::Options options;
    for (const std::string type :
         {"location", "date", "url", "organization", "age", "age_over_89"}) {
      const bool is_usual = type == "location" || type == "date" || type == "url";
      if (asked_.empty() ? is_usual : !name_of(type).empty())
        options.add("operator", type + "=placeholder");
    }
    return options;
  }

  Json describe(const std::string& utf8, const std::vector<Finding>& findings) const {
    const std::u32string text = to_utf32(utf8);
    Json results = Json::array();
    for (const Finding& finding : findings) {
      const std::string name = name_of(finding.type);
      const std::string value = to_utf8(text.substr(finding.start, finding.end - finding.start));
      if (name.empty() || finding.score < least_score_ || std::ranges::count(allowed_, value) > 0)
        continue;
      results.push_back({{"entity_type", name},
                         {"start", finding.start},
                         {"end", finding.end},
                         {"score", jobs::json_of(finding)["score"]},
                         {"analysis_explanation", nullptr},
                         {"recognition_metadata",
                          {{"recognizer_name", "hushpage"}, {"hushpage_type", finding.type}}}});
    }
    return results;
  }

 private:
  // Empty if it was not asked for. A policy's own type keeps its name.
  std::string name_of(std::string type) const {
    const auto known = kNames.find(type);
    std::ranges::transform(type, type.begin(), [](unsigned char c) { return std::toupper(c); });
    const Names names = known == kNames.end() ? Names{type} : known->second;
    const auto name = asked_.empty() ? names.begin() : std::ranges::find_first_of(names, asked_);
    return name == names.end() ? "" : *name;
  }

  Names asked_, allowed_;
  float least_score_;
  std::string unsupported_;
};

Reply analyze(Service& service, Call& call) {
  const Setting body = json_body_of(call);
  const Analysis analysis(body);
  const jobs::Options options = service.options_for(Service::Job::redact, analysis.options());
  if (!body["text"]) body["text"].reject("");
  call.ticket->wait_for_turn(call.observer);
  Json results = Json::array();
  for (const std::string& text :
       body["text"].is_text() ? Names{body["text"].text()} : body["text"].texts())
    results.push_back(analysis.describe(text, service.session.scan(text, options, call.observer)));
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
           [](Call&) { return Reply{jobs::dump(supported_names())}; }, Dialect::presidio}};
}

}  // namespace hushpage::server
