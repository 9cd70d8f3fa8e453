#include "redaction/ledger.h"

#include <simdjson.h>

#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "text/json_writer.h"

namespace hushpage::redaction {
namespace {

std::vector<Ledger::Reversal> parse_reversals(simdjson::dom::array stored) {
  std::vector<Ledger::Reversal> reversals;
  for (const simdjson::dom::element item : stored) {
    const Range place{item.at(0).get_uint64(), item.at(1).get_uint64()};
    if (place.end < place.begin || (!reversals.empty() && place.begin < reversals.back().place.end))
      fail(ErrorCode::input, "its places are out of order");
    reversals.push_back({place, std::string(item.at(2).get_string().value())});
  }
  return reversals;
}

}  // namespace

void Ledger::add(const std::string& sha256, Original original) {
  std::vector<Original>& originals = files[sha256];
  std::erase_if(originals, [&](const Original& earlier) {
    return earlier.result_path == original.result_path &&
           (!original.result_path.empty() || earlier.reversals == original.reversals);
  });
  originals.push_back(std::move(original));
}

std::string write_ledger(const Ledger& ledger) {
  std::string text;
  JsonWriter json([&](std::string_view part) { text += part; });
  json.open_object().key("placeholders").open_object();
  for (const auto& [name, entry] : ledger.entries) {
    json.key(name).value({{"type", entry.type},
                          {"original", entry.original},
                          {"identities", entry.identities},
                          {"sure", entry.is_sure}});
  }
  json.close().key("files").open_object();
  for (const auto& [hash, originals] : ledger.files) {
    json.key(hash).open_list();
    for (const auto& [result_path, reversals, encoding] : originals) {
      json.open_object().key("result").value(result_path);
      json.key("encoding").value(encoding).key("reversals").open_list();
      for (const auto& [place, old_text] : reversals)
        json.value({place.begin, place.end, old_text});
      json.close().close();
    }
    json.close();
  }
  json.close().close();
  return text;
}

Ledger parse_ledger(std::string_view json, int version) try {
  simdjson::dom::parser parser;
  const simdjson::dom::element root = parser.parse(json.data(), json.size());
  Ledger ledger{.has_old_identities = version == 1};
  for (const auto [name, stored] : root["placeholders"].get_object()) {
    Ledger::Entry& entry = ledger.entries[std::string(name)];
    entry.type = stored["type"].get_string().value();
    entry.original = stored["original"].get_string().value();
    entry.is_sure = version == 1 || stored["sure"].get_bool().value();
    for (const std::string_view identity : stored["identities"].get_array())
      entry.identities.emplace_back(identity);
  }
  for (const auto [hash, stored] : root["files"].get_object()) {
    std::vector<Ledger::Original>& originals = ledger.files[std::string(hash)];
    if (version == 1) {
      originals.push_back({"", parse_reversals(stored.get_array())});
      continue;
    }
    for (const simdjson::dom::element original : stored.get_array()) {
      originals.push_back({std::string(original["result"].get_string().value()),
                           parse_reversals(original["reversals"].get_array()),
                           std::string(original["encoding"].get_string().value())});
    }
  }
  return ledger;
} catch (const simdjson::simdjson_error& error) {
  fail(ErrorCode::input, "its content is damaged: ", error.what());
}

}  // namespace hushpage::redaction
