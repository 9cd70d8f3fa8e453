#include "jobs/results.h"

#include "codecs/zip.h"

namespace hushpage::jobs {

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string text_of(const std::vector<Transcript>& pages) {
  std::string text;
  for (const Transcript& page : pages)
    text += (text.empty() ? "" : "\f") + page.text + (page.text.ends_with('\n') ? "" : "\n");
  return text;
}

std::string zip_of(const std::map<std::string, std::string>& files) {
  codecs::ZipWriter archive;
  for (const auto& [name, content] : files) archive.add(name, content);
  return archive.finish();
}

Json json_of(const Error& error) {
  return {{"code", static_cast<int>(error.code())}, {"message", error.what()}};
}

Json json_of(const PageReport& page) {
  return {{"page", page.number},
          {"status", name_of(page.status)},
          {"problem", page.problem},
          {"notes", page.notes}};
}

Json json_of(const Transcript& transcript) {
  Json json = json_of(transcript.page);
  json.update(Json::parse(to_json(transcript)));
  return json;
}

Json json_of(const Finding& finding) {
  return {{"type", finding.type},
          {"start", finding.start},
          {"end", finding.end},
          {"score", std::round(finding.score * 1e4) / 1e4}};
}

Json json_of(const ReviewFlag& flag) {
  return {{"reason", name_of(flag.reason)}, {"page", flag.page}, {"line", flag.line}};
}

Json json_of(const HiddenCounts& hidden) {
  Json json = Json::object();
  for (const auto& [kind, count] : hidden) json[kind_of(kind).name] = count;
  return json;
}

Json json_of(const FileOutcome& outcome) {
  return {{"file", outcome.input},
          {"verdict", verdict_of(outcome)},
          {"values", outcome.values},
          {"pages", outcome.pages},
          {"flags", json_of(outcome.flags)},
          {"hidden", json_of(outcome.hidden)},
          {"warnings", outcome.warnings},
          {"written", outcome.written},
          {"kept", outcome.kept},
          {"incomplete_pages", json_of(outcome.incomplete_pages)},
          {"error", outcome.error ? json_of(*outcome.error) : Json()}};
}

}  // namespace hushpage::jobs
