#include "sources/review/findings_list.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "base/base64.h"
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

FindingsList::FindingsList(const File& file, const Context& context, bool is_one_line,
                           Result& result)
    : policy_(context.policy),
      lists_text_(context.pages.lists_text),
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
  std::vector<Finding> all = decision.findings;
  all.insert(all.end(), decision.kept.begin(), decision.kept.end());
  std::ranges::stable_sort(all, {}, [](const Finding& one) { return one.place.begin; });
  for (const Finding& finding : all) {
    Json json = {{"accept", finding.is_accepted},
                 {"type", policy_[finding.type].type},
                 {"text", finding.text},
                 {"context", context_of(finding.place, part.passage().text)}};
    if (!path.empty()) json["in"] = path;
    json.update({{"identity", finding.identity},
                 {"rule", name_of(finding.rule)},
                 {"score", std::round(finding.score * 1000.0) / 1000},
                 {"part", parts_},
                 {"start", finding.place.begin}});
    pages::add_remarks(finding, json);
    json_.value(json);
  }
  if (lists_text_) {
    const Passage& passage = part.passage();
    const Json shown = {{"part", parts_},
                        {"in", path},
                        {"setting", part.kind == Part::Kind::setting},
                        {"text", passage.text},
                        {"body", {passage.body.begin, passage.body.end}}};
    shown_.push_back(
        Input::appended_to(scratch_, shown.dump(-1, ' ', false, Json::error_handler_t::replace)));
  }
  if (decision.keeps_unknown_language) foreign_parts_.push_back(parts_);
  ++parts_;
}

void FindingsList::add_pages(const Input& findings, const Input& file, const std::string& path) {
  if (lists_text_) {
    const Json shown = {
        {"file", pages_.size()}, {"in", path}, {"base64", encode_base64(file.read(0, file.size))}};
    shown_.push_back(
        Input::appended_to(scratch_, shown.dump(-1, ' ', false, Json::error_handler_t::replace)));
  }
  pages_.push_back(Input::appended_to(scratch_, trim(findings.read(0, findings.size))));
}

void FindingsList::finish() {
  json_.close().key("flags").open_list(layout_);
  for (const std::size_t part : foreign_parts_)
    json_.value({{"reason", name_of(FlagReason::language)}, {"part", part}});
  json_.close().key("files").open_list(layout_);
  for (const Input& findings : pages_) json_.raw_value(findings.read(0, findings.size));
  if (lists_text_) json_.close().key("parts").open_list(layout_);
  for (const Input& part : shown_) json_.raw_value(part.read(0, part.size));
  json_.close().close();
}

}  // namespace hushpage::sources
