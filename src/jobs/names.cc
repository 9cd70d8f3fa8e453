#include "jobs/names.h"

#include "base/fail.h"
#include "base/limits.h"
#include "text/unicode.h"

namespace hushpage::jobs {
namespace {

std::pair<std::string, std::string> split_at_equals(std::string_view text) {
  const std::size_t at = std::min(text.find('='), text.size());
  return {std::string(trim(text.substr(0, at))),
          std::string(trim(text.substr(std::min(at + 1, text.size()))))};
}

}  // namespace

std::vector<Label> labels_of(const std::vector<std::string>& texts) {
  std::vector<Label> labels;
  for (const std::string& text : texts) {
    auto [name, description] = split_at_equals(text);
    labels.push_back({std::move(name), std::move(description)});
  }
  return labels;
}

std::vector<std::pair<std::string, std::string>> by_type(const std::vector<std::string>& texts) {
  std::vector<std::pair<std::string, std::string>> pairs;
  pairs.reserve(texts.size());
  for (const std::string& text : texts)
    pairs.push_back(split_at_equals(text.find('=') == std::string::npos ? "all=" + text : text));
  return pairs;
}

void choose_results(const std::vector<std::string>& formats, PageOptions& pages) {
  pages.writes_pages = formats.empty();
  for (const std::string& name : formats) {
    if (name != "pdf" && !kFormats.contains(name))
      fail(ErrorCode::usage, "\"to\" must be one of: pdf, doctags, html, json, md, text");
    name == "pdf" ? void(pages.writes_pages = true) : pages.formats.push_back(kFormats.at(name));
  }
}

std::vector<Label> all_labels_of(const Options& options) {
  std::vector<std::string> texts = options.list("labels");
  for (std::string& text : options.all("label")) texts.push_back(std::move(text));
  return labels_of(texts);
}

ExtractOptions extract_options_of(const Options& options) {
  return {all_labels_of(options), options.text("schema"), options.fraction("threshold"),
          options.choice("aggregation", kAggregations).value_or(Aggregation::max)};
}

core::ModelOptions compute_of(const Options& options) {
  return {options.count("threads", 0, limits::kThreads), options.flag("fast"),
          options.choice("device", kDevices).value_or(Device::automatic)};
}

}  // namespace hushpage::jobs
