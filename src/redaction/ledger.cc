#include "redaction/ledger.h"

#include <simdjson.h>

#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "text/json_writer.h"

namespace hushpage::redaction {
namespace {

using simdjson::dom::element;

constexpr std::string_view kMappingFormat = "hushpage-mapping";
constexpr std::uint64_t kMappingVersion = 1;

std::string text_of(element stored) { return std::string(stored.get_string().value()); }

bool has(element object, const char* key) { return object[key].error() == simdjson::SUCCESS; }

std::vector<Ledger::Reversal> parse_reversals(simdjson::dom::array stored) {
  std::vector<Ledger::Reversal> reversals;
  for (const element item : stored) {
    const Range place{item.at(0).get_uint64(), item.at(1).get_uint64()};
    if (place.end < place.begin || (!reversals.empty() && place.begin < reversals.back().place.end))
      fail(ErrorCode::input, "its places are out of order");
    reversals.push_back({place, text_of(item.at(2))});
  }
  return reversals;
}

Ledger::Original parse_original(element stored) {
  Ledger::Original original{text_of(stored["result"]),
                            parse_reversals(stored["reversals"].get_array()),
                            text_of(stored["encoding"])};
  if (!has(stored, "size")) return original;
  original.starts.size = stored["size"].get_uint64();
  for (const std::uint64_t sum : stored["starts"].get_array())
    original.starts.sums.push_back(static_cast<std::uint32_t>(sum));
  return original;
}

Ledger::Entries parse_entries(simdjson::dom::object all, int version) {
  Ledger::Entries entries;
  for (const auto [name, stored] : all) {
    Ledger::Entry& entry = entries[std::string(name)];
    entry.type = text_of(stored["type"]);
    entry.original = text_of(stored["original"]);
    entry.is_sure = version == 1 || stored["sure"].get_bool().value();
    for (const element identity : stored["identities"].get_array())
      entry.identities.push_back(text_of(identity));
  }
  return entries;
}

Ledger ledger_of(element root, int version) {
  Ledger ledger{.entries = parse_entries(root["placeholders"].get_object(), version),
                .has_old_identities = version == 1};
  for (const auto [hash, stored] : root["files"].get_object()) {
    std::vector<Ledger::Original>& originals = ledger.files[std::string(hash)];
    if (version == 1) {
      originals.push_back({"", parse_reversals(stored.get_array())});
      continue;
    }
    for (const element original : stored.get_array()) originals.push_back(parse_original(original));
  }
  if (has(root, "reserved")) {
    for (const element name : root["reserved"].get_array()) ledger.reserved.insert(text_of(name));
  }
  if (!has(root, "secret")) return ledger;
  ledger.secret = text_of(root["secret"]);
  ledger.stand_ins = parse_entries(root["stand_ins"].get_object(), version);
  for (const auto [word, original] : root["words"].get_object())
    ledger.words.emplace(word, text_of(original));
  return ledger;
}

void write_entries(const char* key, const Ledger::Entries& entries, JsonWriter& json) {
  json.key(key).open_object();
  for (const auto& [name, entry] : entries) {
    json.key(name).value({{"type", entry.type},
                          {"original", entry.original},
                          {"identities", entry.identities},
                          {"sure", entry.is_sure}});
  }
  json.close();
}

void write_members(const Ledger& ledger, JsonWriter& json) {
  write_entries("placeholders", ledger.entries, json);
  if (!ledger.reserved.empty()) json.key("reserved").value(ledger.reserved);
  if (!ledger.secret.empty()) {
    write_entries("stand_ins", ledger.stand_ins, json);
    json.key("words").open_object();
    for (const auto& [word, original] : ledger.words) json.key(word).value(original);
    json.close().key("secret").value(ledger.secret);
  }
  json.key("files").open_object();
  for (const auto& [hash, originals] : ledger.files) {
    json.key(hash).open_list();
    for (const auto& [result_path, reversals, encoding, starts] : originals) {
      json.open_object().key("result").value(result_path).key("encoding").value(encoding);
      json.key("size").value(starts.size).key("starts").value(starts.sums);
      json.key("reversals").open_list();
      for (const auto& [place, old_text] : reversals)
        json.value({place.begin, place.end, old_text});
      json.close().close();
    }
    json.close();
  }
  json.close();
}

// A client may have changed it, and nothing but this keeps its places within its texts.
void check_places(const Ledger& ledger) {
  for (const auto& [hash, originals] : ledger.files) {
    for (const Ledger::Original& original : originals) {
      if (!original.reversals.empty() && original.reversals.back().place.end > original.starts.size)
        fail(ErrorCode::input, "its places lie outside its texts");
    }
  }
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
  write_members(ledger, json.open_object());
  json.close();
  return text;
}

Ledger parse_ledger(std::string_view json, int version) try {
  simdjson::dom::parser parser;
  return ledger_of(parser.parse(json.data(), json.size()), version);
} catch (const simdjson::simdjson_error& error) {
  fail(ErrorCode::input, "its content is damaged: ", error.what());
}

std::string write_mapping(const Ledger& ledger) {
  std::string text;
  JsonWriter json([&](std::string_view part) { text += part; });
  json.open_object().key("format").value(kMappingFormat).key("version").value(kMappingVersion);
  write_members(ledger, json);
  json.close();
  return text;
}

Ledger parse_mapping(std::string_view json) {
  if (json.empty()) return {};
  return with_context("cannot use the mapping", [&] {
    try {
      simdjson::dom::parser parser;
      const element root = parser.parse(json.data(), json.size());
      if (root.get_object().value().size() == 0) return Ledger();
      if (text_of(root["format"]) != kMappingFormat) fail(ErrorCode::input, "it is none of ours");
      if (root["version"].get_uint64().value() != kMappingVersion)
        fail(ErrorCode::input, "it needs a newer hushpage");
      Ledger ledger = ledger_of(root, kLedgerVersion);
      check_places(ledger);
      return ledger;
    } catch (const simdjson::simdjson_error&) {
      fail(ErrorCode::input, "it is not as masking gave it. Pass it back unchanged.");
    }
  });
}

}  // namespace hushpage::redaction
