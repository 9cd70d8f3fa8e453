#pragma once

// How every front end spells the library's choices.

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "hushpage/core.h"
#include "hushpage/redact.h"
#include "jobs/options.h"

namespace hushpage::jobs {

inline const std::map<std::string, Format> kFormats = {
    {"md", Format::markdown},     {"html", Format::html}, {"json", Format::json},
    {"doctags", Format::doctags}, {"text", Format::text},
};
inline const std::map<std::string, PictureMode> kPictureModes = {
    {"placeholder", PictureMode::placeholder},
    {"embedded", PictureMode::embedded},
    {"referenced", PictureMode::referenced},
};
inline const std::map<std::string, TextFormat> kTextFormats = {
    {"text", TextFormat::text}, {"md", TextFormat::markdown},      {"csv", TextFormat::csv},
    {"json", TextFormat::json}, {"jsonl", TextFormat::json_lines},
};
inline const std::map<std::string, Aggregation> kAggregations = {
    {"simple", Aggregation::simple},
    {"first", Aggregation::first},
    {"max", Aggregation::max},
    {"average", Aggregation::average},
};
inline const std::map<std::string, Geometry> kGeometries = {
    {"natural", Geometry::natural},
    {"buckets", Geometry::buckets},
};
inline const std::map<std::string, Device> kDevices = {
    {"auto", Device::automatic},
    {"cpu", Device::cpu},
    {"gpu", Device::gpu},
};

/// Of "NAME" or "NAME=DESCRIPTION".
std::vector<Label> labels_of(const std::vector<std::string>& texts);
/// Of "TYPE=VALUE", or of a "VALUE" for all types.
std::vector<std::pair<std::string, std::string>> by_type(const std::vector<std::string>& texts);
/// "pdf" is the redacted pages, which are also the default.
void choose_results(const std::vector<std::string>& formats, PageOptions& pages);

/// Those of the options "labels" and "label".
std::vector<Label> all_labels_of(const Options& options);
ExtractOptions extract_options_of(const Options& options);
core::ModelOptions compute_of(const Options& options);

}  // namespace hushpage::jobs
