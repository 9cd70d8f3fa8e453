#include "jobs/redaction_report.h"

#include <nlohmann/json.hpp>

#include "base/digest.h"
#include "catalog/checkpoints.h"
#include "hushpage/redact.h"
#include "hushpage/version.h"
#include "jobs/results.h"
#include "sources/pages/page_json.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kVersion = 2;
constexpr auto kLines = JsonWriter::Layout::line_for_each_item;

// Null for what cannot be read again.
Json hash_of(const std::function<sources::Input()>& open) {
  try {
    const sources::Input input = open();
    std::string hash = input.sha256();
    input.close();
    return hash;
  } catch (const Error&) {
    return nullptr;
  }
}

Json hash_of(const fs::path& path) {
  return hash_of([&] { return sources::Input::of_file(path); });
}

Json describe_model(const std::string& name) {
  // The path of a folder may name its owner.
  std::error_code ignored;
  return {{"name", fs::is_directory(name, ignored) ? "folder" : name},
          {"sha256", hash_weights(locate_model(name))}};
}

Json describe_outputs(const JobFile& file) {
  Json outputs = Json::array();
  const auto add = [&](const fs::path& path, const Json& hash) {
    outputs.push_back({{"path", file.folder / path.filename()},
                       {"extension", path.extension() == ".redacted" ? "" : path.extension()},
                       {"sha256", hash}});
  };
  for (const fs::path& path : file.outcome.written) add(path, hash_of(path));
  for (const MemoryFile& result : file.outcome.results) add(result.name, sha256(result.content));
  return outputs;
}

Json describe_flag(const sources::Flag& flag) {
  Json json = {{"reason", name_of(flag.reason)}};
  if (flag.page > 0) json["page"] = flag.page;
  if (flag.line > 0) json["line"] = flag.line;
  if (flag.box) json["box"] = pages::json_of(*flag.box);
  return json;
}

}  // namespace

void RedactionReport::add_removal(const JobFile& file, const sources::Finding& finding,
                                  const sources::Edits::Place& place) {
  Entry& entry = entries_.try_emplace(&file, Entry{{removals_.size()}}).first->second;
  const std::string& type = policy_[finding.type].type;
  if (finding.rule != sources::Rule::withheld) ++entry.counts[type];
  Json json = Json::object();
  if (!place.nested.empty()) json["nested"] = place.nested;
  if (finding.page > 0) json["page"] = finding.page;
  if (place.line > 0) json["line"] = place.line;
  json["type"] = type;
  json["rule"] = name_of(finding.rule);
  if (finding.page > 0) json["boxes"] = Json::array();
  for (const Box& bar : place.bars) json["boxes"].push_back(pages::json_of(bar));
  removals_.append(json.dump() + '\n');
  entry.removals.end = removals_.size();
}

void RedactionReport::end_file(const JobFile& file, sources::Coverage coverage) {
  entries_[&file].coverage = std::move(coverage);
}

void RedactionReport::write_details(const JobFile& file, JsonWriter& json) const {
  const FileOutcome& outcome = file.outcome;
  std::vector<sources::Flag> flags;
  if (std::ranges::count(outcome.flags, FlagReason::outdated_result, &ReviewFlag::reason) > 0)
    flags.push_back({FlagReason::outdated_result});
  json.key("outputs").value(describe_outputs(file));
  if (!outcome.skipped) {
    const Entry& entry = entries_.at(&file);
    json.key("values").value(outcome.values);
    if (outcome.pages > 0) json.key("pages").value(outcome.pages);
    if (!entry.coverage.picture_pages.empty()) {
      json.key("picture_pages").open_list(kLines);
      for (const auto& [page, reason] : entry.coverage.picture_pages)
        json.value(Json{{"page", page}, {"reason", reason}});
      json.close();
    }
    if (!entry.coverage.ocr_engines.empty())
      json.key("ocr_engines").value(entry.coverage.ocr_engines);
    json.members({{"found_is_gone", outcome.is_verified},
                  {"needs_a_look", !outcome.flags.empty()},
                  {"counts", entry.counts},
                  {"rejected", entry.coverage.rejected}});
    if (!outcome.hidden.empty()) json.key("hidden").value(jobs::json_of(outcome.hidden));
    json.key("removed").open_list(kLines);
    removals_.for_each_line(entry.removals.begin, entry.removals.end,
                            [&](std::string_view line) { json.raw_value(line); });
    json.close();
    flags.insert(flags.end(), entry.coverage.flags.begin(), entry.coverage.flags.end());
  }
  json.key("flags").open_list(kLines);
  for (const sources::Flag& flag : flags) json.value(describe_flag(flag));
  json.close();
}

void RedactionReport::write(std::span<const JobFile> files, const std::vector<std::string>& models,
                            sources::Result& result) const {
  JsonWriter json([&](std::string_view text) { result.write(text); });
  json.open_object(kLines).members(
      {{"format", "hushpage-redaction-report"}, {"version", kVersion}, {"hushpage", version()}});
  json.key("models").open_list(kLines);
  for (const std::string& model : models) json.value(describe_model(model));
  json.close().key("files").open_list(kLines);
  for (const JobFile& file : files) {
    const std::optional<Error>& error = file.outcome.error;
    // Of a file that was not read, nobody knows whom it names. Its error's message would name it.
    json.open_object(kLines).members(
        {{"file", error ? "" : file.stem},
         {"sha256", file.opened ? hash_of([&] { return file.opened->input; }) : Json()},
         {"verdict", verdict_of(file.outcome)}});
    if (error) {
      json.key("exit_code").value(static_cast<int>(error->code()));
    } else {
      write_details(file, json);
    }
    json.close();
  }
  json.close().close();
}

}  // namespace hushpage
