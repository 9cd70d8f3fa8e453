#include "catalog/recording.h"

#include <nlohmann/json.hpp>

#include "base/base64.h"
#include "base/digest.h"
#include "base/fail.h"
#include "base/limits.h"
#include "catalog/answers.h"
#include "catalog/checkpoints.h"
#include "core/entity_reader.h"
#include "pii/detectors/detector.h"
#include "readers/reader.h"
#include "sources/registry.h"
#include "text/settings_file.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

ModelCheck replay_text(const EntityReader& extractor, const Json& recorded,
                       const Observer& observer) {
  ExtractOptions options;
  if (recorded.contains("schema")) options.schema = recorded.at("schema").dump();
  const std::string text = recorded.at("text");
  const Extraction extraction = extractor.extract({text, options}, observer);
  if (distance(Json::parse(extraction.json), recorded.at("result")) <= kLargestScoreDifference)
    return {recorded.at("name"), CheckResult::passed};
  return {recorded.at("name"), CheckResult::failed, "the spans or their scores differ"};
}

ModelCheck replay_image(const Reader& reader, const Json& recorded, const Observer& observer) {
  const std::vector<TokenId> theirs = recorded.at("tokens");
  const ReadOptions options{
      .max_tokens = recorded.at("max_tokens"),
      .raw = true,
      .geometry = recorded.at("geometry") == "buckets" ? Geometry::buckets : Geometry::natural};
  const Bytes file(decode_base64(recorded.at("image").get<std::string>()));
  const Transcript ours =
      reader.transcribe(sources::open_pages(file, "")->render(0, reader.rendering(options)).pixels,
                        options, observer);

  ModelCheck check{recorded.at("name"), CheckResult::failed};
  const std::size_t agreed = agreed_tokens(ours.tokens, theirs);
  if (ours.page.status == PageStatus::loop && agreed == ours.tokens.size()) {
    return {check.name, CheckResult::prefix,
            concat("the same up to a loop, at ", agreed, " tokens")};
  }
  if (ours.tokens != theirs) {
    check.problem = concat("the ids differ from token ", agreed + 1, " on");
  } else if (recorded.at("text") != Json(ours.text) ||
             recorded.at("stop") != Json(stop_name(ours.page.status))) {
    check.problem = "the ids are the same, but not the text or the stop reason";
  } else if (ours.page.status != PageStatus::complete) {
    return {check.name, CheckResult::prefix, concat("the same, but capped at ", agreed, " tokens")};
  } else {
    check.result = CheckResult::passed;
  }
  return check;
}

}  // namespace

Recording::Recording(const fs::path& path) : path_(path) {
  with_context(concat("cannot use the recording ", path), [&] {
    content_ = Bytes::of_file(path, ErrorCode::usage, limits::kMarkupBytes).view();
    const Setting root = Setting::parse(content_);
    root["format"].one_of({"hushpage-recording"});
    if (root["version"].count() != 1) root["version"].reject("needs a newer hushpage");
    if (root["cases"].items().empty()) root["cases"].reject("is empty");
  });
  sha256_ = hushpage::sha256(content_);
}

std::vector<ModelCheck> Recording::replay(const Checkpoint& checkpoint,
                                          const std::map<std::string, std::string>& weights,
                                          Device device, const Observer& observer) const try {
  const Json recording = Json::parse(content_);
  if (recording.at("weights").get<std::map<std::string, std::string>>() != weights) {
    return {{"recording", CheckResult::failed, "it was made from other weights"}};
  }
  std::optional<EntityReader> extractor;
  if (pii::is_detector(checkpoint.folder))
    extractor.emplace(checkpoint, Compute(0, false, device), nullptr);
  const std::unique_ptr<Reader> reader =
      extractor ? nullptr : load_reader(checkpoint.folder, {0, false, device});
  std::vector<ModelCheck> checks;
  for (const Json& recorded : recording.at("cases")) {
    checks.push_back(extractor ? replay_text(*extractor, recorded, observer)
                               : replay_image(*reader, recorded, observer));
    checks.back().name =
        concat("recording (", recording.at("dtype").get<std::string>(), "): ", checks.back().name);
  }
  return checks;
} catch (const Json::exception& error) {
  fail(ErrorCode::usage, "cannot use the recording ", path_, ": ", error.what());
}

}  // namespace hushpage
