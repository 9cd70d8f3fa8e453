// Masking a text and restoring its answer. The client keeps the mapping, and the server nothing.

#include <set>

#include "base/observe.h"
#include "hushpage/restorer.h"
#include "server/json_body.h"
#include "server/queue.h"
#include "server/service.h"

namespace hushpage::server {
namespace {

// A client may keep it as the object that it got, or as that object's text.
std::string mapping_of(const Setting& body) {
  const Setting mapping = body["mapping"];
  if (!mapping || mapping.is_text()) return mapping ? mapping.text() : "";
  return mapping.json().dump();
}

std::vector<std::string> texts_of(const Setting& text) {
  if (text && text.json().is_array()) return text.texts();
  return {text.text()};
}

Json shaped_as(const Setting& asked, const std::vector<std::string>& texts) {
  return asked.is_text() ? Json(texts.front()) : Json(texts);
}

Reply mask(Service& service, Call& call) {
  const Setting body = json_body_of(call);
  jobs::Options options = call.fields;
  for (const Setting& member : body.members()) {
    const std::string& key = member.key();
    if (key != "text" && key != "mapping" && key != "reversible")
      add_as_option(key, member, options);
  }
  const jobs::Settings settings = service.settings_for(jobs::kMask, options);
  const std::vector<std::string> texts = texts_of(body["text"]);
  const bool is_reversible = (body["reversible"] && body["reversible"].flag()) || body["mapping"];
  call.ticket->wait_for_turn(call.observer);
  const Masked masked =
      service.session.redactor(settings)->mask(texts, mapping_of(body), call.observer);
  Json answer = {{"text", shaped_as(body["text"], masked.texts)}};
  if (!masked.flags.empty()) answer["flags"] = jobs::json_of(masked.flags);
  std::string json = jobs::dump(answer);
  // It is JSON already, and a long conversation's is slow to parse again.
  if (is_reversible) json.insert(json.size() - 1, ",\"mapping\":" + masked.mapping);
  return {.body = std::move(json),
          .headers = {{"X-Hushpage-Verdict", masked.flags.empty() ? "clean" : "review"}}};
}

Reply restore(Call& call) {
  const Setting body = json_body_of(call);
  body.allow_only({"text", "mapping", "strict"});
  for (const auto& [name, values] : call.fields)
    fail(ErrorCode::usage, "send \"", name, "\" in the body: this route has no query");
  if (!body["mapping"]) body["mapping"].reject("");
  std::vector<std::string> texts = texts_of(body["text"]);
  const bool is_strict = body["strict"] && body["strict"].flag();
  call.ticket->wait_for_turn(call.observer);
  const std::string mapping = mapping_of(body);
  std::set<std::string> all_unknown;
  for (std::string& text : texts) {
    stop_if_cancelled(call.observer);
    Restorer restorer(mapping);
    text = restorer.add(text, true);
    for (std::string& placeholder : restorer.unknown()) all_unknown.insert(std::move(placeholder));
  }
  Json answer = {{"text", shaped_as(body["text"], texts)}};
  const std::vector<std::string> unknown(all_unknown.begin(), all_unknown.end());
  if (is_strict && !unknown.empty()) fail(ErrorCode::input, describe_unknown(unknown));
  if (!unknown.empty()) answer["unknown"] = unknown;
  return {jobs::dump(answer)};
}

}  // namespace

std::vector<Route> mask_routes(Service& service) {
  return {{"POST", "/api/redact", Lane::prompts, std::bind_front(mask, std::ref(service))},
          {"POST", "/api/restore", Lane::prompts, restore}};
}

}  // namespace hushpage::server
