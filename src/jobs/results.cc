#include "jobs/results.h"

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

Json json_of_conversion(const FileOutcome& outcome) {
  return {{"file", outcome.input},
          {"verdict", outcome.error                      ? "failed"
                      : outcome.skipped                  ? "skipped"
                      : outcome.incomplete_pages.empty() ? "converted"
                                                         : "partial"},
          {"written", outcome.written},
          {"incomplete_pages", json_of(outcome.incomplete_pages)},
          {"error", outcome.error ? json_of(*outcome.error) : Json()}};
}

Json json_of(const FileOutcome& outcome) {
  Json json = {{"file", outcome.input},
               {"verdict", verdict_of(outcome)},
               {"values", outcome.values},
               {"pages", outcome.pages},
               {"flags", Json::array()},
               {"warnings", outcome.warnings},
               {"incomplete_pages", json_of(outcome.incomplete_pages)},
               {"error", outcome.error ? json_of(*outcome.error) : Json()}};
  for (const ReviewFlag& flag : outcome.flags)
    json["flags"].push_back({{"reason", name_of(flag.reason)}, {"page", flag.page}});
  for (const std::filesystem::path& path : outcome.written) json["written"].push_back(path);
  return json;
}

}  // namespace hushpage::jobs
