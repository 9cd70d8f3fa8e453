#pragma once

// The jobs' results as JSON. docs/openapi.yaml gives the shapes.

#include <nlohmann/json.hpp>

#include "hushpage/ocr.h"
#include "hushpage/redact.h"

namespace hushpage::jobs {

using Json = nlohmann::ordered_json;

/// A file's name need not be UTF-8.
std::string dump(const Json& json);

/// As `hushpage ocr` prints them.
std::string text_of(const std::vector<Transcript>& pages);

/// An archive of files, by their names.
std::string zip_of(const std::map<std::string, std::string>& files);

Json json_of(const Error& error);
Json json_of(const PageReport& page);
Json json_of(const Transcript& transcript);
Json json_of(const Finding& finding);
Json json_of(const ReviewFlag& flag);
Json json_of(const HiddenCounts& hidden);
/// Without the content of results in memory.
Json json_of(const FileOutcome& outcome);

template <typename Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

}  // namespace hushpage::jobs
