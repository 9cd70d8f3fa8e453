#include "sources/review/findings_list.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "sources/pages/findings_file.h"
#include "sources/review/review.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

using Json = nlohmann::ordered_json;

std::string context_of(Range place, std::string_view text) {
  constexpr std::size_t kBytes = 40;
  Range around{place.begin - std::min(place.begin, kBytes),
               std::min(place.end + kBytes, text.size())};
  while (is_continuation_byte(text[around.begin])) ++around.begin;
  while (around.end < text.size() && is_continuation_byte(text[around.end])) --around.end;
  std::string context(around.in(text));
  std::ranges::replace_if(
      context, [](char byte) { return byte == kCellEnd || byte == kRowEnd; }, '|');
  return std::string(trim(context));
}

}  // namespace

FindingsList::FindingsList(const File& file, const pii::Policy& policy, bool is_one_line,
                           Result& result)
    : policy_(policy),
      layout_(is_one_line ? JsonWriter::Layout::one_line : JsonWriter::Layout::line_for_each_item),
      json_([&result](std::string_view text) { result.write(text); }) {
  json_.open_object(layout_).members({{"format", pages::kFindingsFormat},
                                      {"version", kReviewVersion},
                                      {"file", file.name.string()},
                                      {"sha256", file.input.sha256()},
                                      {"terms", Json::array()}});
  json_.key("findings").open_list(layout_);
}

void FindingsList::add(const Part& part, const Decision& decision, const std::string& path) {
  for (const Finding& finding : decision.findings) {
    Json json = {{"accept", true},
                 {"type", policy_[finding.type].type},
                 {"text", finding.text},
                 {"context", context_of(finding.place, part.passage().text)}};
    if (!path.empty()) json["in"] = path;
    json.update({{"identity", finding.identity},
                 {"rule", name_of(finding.rule)},
                 {"score", std::round(finding.score * 1000.0) / 1000},
                 {"part", parts_},
                 {"start", finding.place.begin}});
    json_.value(json);
  }
  if (decision.keeps_unknown_language) foreign_parts_.push_back(parts_);
  ++parts_;
}

void FindingsList::add_pages(const Input& findings) {
  pages_.push_back(Input::appended_to(scratch_, trim(findings.read(0, findings.size))));
}

void FindingsList::finish() {
  json_.close().key("flags").open_list(layout_);
  for (const std::size_t part : foreign_parts_)
    json_.value({{"reason", name_of(FlagReason::language)}, {"part", part}});
  json_.close().key("files").open_list(layout_);
  for (const Input& findings : pages_) json_.raw_value(findings.read(0, findings.size));
  json_.close().close();
}

}  // namespace hushpage::sources
