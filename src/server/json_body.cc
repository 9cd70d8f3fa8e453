#include "server/json_body.h"

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

constexpr std::size_t kEscapeBytes = 6;

// Whether \uDnnn stands at `at`, with one of `digits` after the D.
bool is_surrogate(std::string_view json, std::size_t at, std::string_view digits) {
  const std::string_view escape = json.substr(std::min(at, json.size()), kEscapeBytes);
  return escape.size() == kEscapeBytes &&
         (escape.starts_with("\\ud") || escape.starts_with("\\uD")) &&
         digits.find(escape[3]) != std::string_view::npos;
}

// JSON allows them, and Python and JavaScript write them, but UTF-8 has none.
std::string without_lone_surrogates(std::string json) {
  constexpr std::string_view kHigh = "89abAB";
  constexpr std::string_view kLow = "cdefCDEF";
  for (std::size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    const bool is_high = is_surrogate(json, at, kHigh);
    if (is_high && is_surrogate(json, at + kEscapeBytes, kLow)) {
      at += kEscapeBytes;
    } else if (is_high || is_surrogate(json, at, kLow)) {
      json.replace(at, kEscapeBytes, "\\ufffd");
    }
  }
  return json;
}

}  // namespace

Setting json_body_of(const Call& call) {
  const Setting body = with_context("cannot use the body", [&] {
    return Setting::parse(without_lone_surrogates(valid_utf8(call.body)));
  });
  if (!body.is_object()) fail(ErrorCode::usage, "the body must be a JSON object");
  return body;
}

void add_as_option(const std::string& name, const Setting& value, jobs::Options& options) {
  if (!value) return;
  if (!value.json().is_structured())
    return options.add(name, value.is_text() ? value.text() : value.json().dump());
  if (value.is_object() && value.items().empty()) return options.add(name, "{}");
  for (const Setting& item : value.items()) {
    if (!value.is_object()) {
      add_as_option(name, item, options);
    } else if (item) {
      options.add(name, item.key() + '=' + (item.is_text() ? item.text() : item.json().dump()));
    }
  }
}

void refuse_policy(const Call& call, const Setting& body) {
  if (call.fields.has("policy") || call.has_files("policy") || body["policy"])
    fail(ErrorCode::usage, "this route applies no policy. /api/redact and /analyze do.");
}

}  // namespace hushpage::server
