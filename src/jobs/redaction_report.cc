#include "jobs/redaction_report.h"

#include <nlohmann/json.hpp>

#include "base/digest.h"
#include "checkpoint/checkpoint.h"
#include "hub/resolve.h"
#include "hushpage/version.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// Null for what cannot be read twice.
Json hash_of(const fs::path& path) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return nullptr;
  try {
    return sha256_of(Bytes::of_file(path, ErrorCode::input));
  } catch (const Error&) {
    return nullptr;
  }
}

Json describe_model(const std::string& name) {
  const fs::path folder = hub::locate(name).folder;
  // The path of a folder may name its owner.
  std::error_code ignored;
  Json json = {{"name", fs::is_directory(name, ignored) ? "folder" : valid_utf8(name)}};
  for (const std::string& file : weight_files(folder))
    json["sha256"][file] = hash_of(folder / file);
  return json;
}

void describe_log(const RedactionLog& log, Json& json) {
  json["counts"] = Json::object();
  json["rejected"] = log.rejected;
  json["removed"] = json["flags"] = Json::array();
  for (const RedactionLog::Entry& entry : log.removed) {
    json["counts"][entry.type] = json["counts"].value(entry.type, 0) + 1;
    Json bars = Json::array();
    for (const Box& bar : entry.bars) bars.push_back(pages::json_of(bar));
    json["removed"].push_back(
        {{"page", entry.page}, {"type", entry.type}, {"rule", entry.rule}, {"boxes", bars}});
  }
  for (const pages::Flag& flag : log.flags) {
    Json& entry = json["flags"].emplace_back(Json{{"reason", flag.reason}});
    if (flag.page > 0) entry["page"] = flag.page;
    if (flag.box) entry["box"] = pages::json_of(*flag.box);
  }
}

Json describe_file(const TextOutcome& outcome, const ReportedFile& file) {
  Json json = {{"file", file.safe_name},
               {"sha256", file.sha256.empty() ? hash_of(outcome.input) : Json(file.sha256)},
               {"verdict", verdict_of(outcome)}};
  if (outcome.error) {
    // Its message would name the file.
    json["exit_code"] = static_cast<int>(outcome.error->code());
    return json;
  }
  json["outputs"] = Json::array();
  std::vector<fs::path> written = outcome.also_written;
  if (!outcome.written.empty()) written.insert(written.begin(), outcome.written);
  for (const fs::path& path : written) {
    const std::string extension = path.extension() == ".redacted" ? "" : path.extension();
    json["outputs"].push_back({{"extension", valid_utf8(extension)}, {"sha256", hash_of(path)}});
  }
  for (const MemoryFile& result : outcome.results) {
    json["outputs"].push_back(
        {{"extension", valid_utf8(fs::path(result.name).extension().string())},
         {"sha256", sha256(result.content)}});
  }
  if (outcome.skipped) return json;
  json["values"] = outcome.values;
  if (outcome.pages == 0) return json;
  json["pages"] = outcome.pages;
  json["found_is_gone"] = outcome.is_verified;
  json["needs_a_look"] = !outcome.flags.empty();
  describe_log(file.log, json);
  return json;
}

}  // namespace

const char* verdict_of(const TextOutcome& outcome) {
  if (outcome.error) return "failed";
  if (outcome.skipped) return "skipped";
  if (!outcome.flags.empty()) return "review";
  return outcome.is_verified ? "clean" : "redacted";
}

std::string write_redaction_report(const std::vector<TextOutcome>& outcomes,
                                   const std::vector<ReportedFile>& files,
                                   const std::vector<std::string>& models) {
  Json json = {{"format", "hushpage-redaction-report"},
               {"version", 1},
               {"hushpage", version()},
               {"models", Json::array()},
               {"files", Json::array()}};
  for (const std::string& model : models) json["models"].push_back(describe_model(model));
  for (std::size_t i = 0; i < outcomes.size(); ++i)
    json["files"].push_back(describe_file(outcomes[i], files[i]));
  return json.dump(1) + "\n";
}

}  // namespace hushpage
