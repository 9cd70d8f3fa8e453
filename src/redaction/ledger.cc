#include "redaction/ledger.h"

#include <simdjson.h>

#include "base/fail.h"
#include "sources/text/rewriter.h"

namespace hushpage::redaction {
namespace {

std::string in_quotes(std::string_view text) { return '"' + sources::escape_json(text) + '"'; }

// Closes a list or an object whose items each end in a comma.
void close(std::string& json, char bracket) {
  if (json.back() == ',') json.pop_back();
  json += {bracket, ','};
}

}  // namespace

// Written directly, since a tree of JSON values would take ten times the memory.
std::string write_ledger(const Ledger& ledger) {
  std::string json = R"({"placeholders":{)";
  for (const auto& [name, entry] : ledger.entries) {
    json += in_quotes(name) + R"(:{"type":)" + in_quotes(entry.type) + R"(,"original":)" +
            in_quotes(entry.original) + R"(,"identities":[)";
    for (const std::string& identity : entry.identities) json += in_quotes(identity) + ',';
    close(json, ']');
    close(json, '}');
  }
  close(json, '}');
  json += R"("files":{)";
  for (const auto& [hash, reversals] : ledger.files) {
    json += in_quotes(hash) + ":[";
    for (const auto& [place, old_text] : reversals) {
      json += '[' + std::to_string(place.begin) + ',' + std::to_string(place.end) + ',' +
              in_quotes(old_text) + "],";
    }
    close(json, ']');
  }
  close(json, '}');
  json.back() = '}';
  return json;
}

Ledger parse_ledger(std::string_view json) try {
  simdjson::dom::parser parser;
  const simdjson::dom::element root = parser.parse(json.data(), json.size());
  Ledger ledger;
  for (const auto [name, stored] : root["placeholders"].get_object()) {
    Ledger::Entry& entry = ledger.entries[std::string(name)];
    entry.type = stored["type"].get_string().value();
    entry.original = stored["original"].get_string().value();
    for (const std::string_view identity : stored["identities"].get_array())
      entry.identities.emplace_back(identity);
  }
  for (const auto [hash, stored] : root["files"].get_object()) {
    std::vector<Ledger::Reversal>& reversals = ledger.files[std::string(hash)];
    for (const simdjson::dom::element item : stored.get_array()) {
      const Range place{item.at(0).get_uint64(), item.at(1).get_uint64()};
      if (place.end < place.begin ||
          (!reversals.empty() && place.begin < reversals.back().place.end)) {
        fail(ErrorCode::input, "its places are out of order");
      }
      reversals.push_back({place, std::string(item.at(2).get_string().value())});
    }
  }
  return ledger;
} catch (const simdjson::simdjson_error& error) {
  fail(ErrorCode::input, "its content is damaged: ", error.what());
}

}  // namespace hushpage::redaction
