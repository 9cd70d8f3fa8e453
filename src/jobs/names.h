#pragma once

// How every front end spells the library's choices.

#include <map>
#include <string>

#include "hushpage/redact.h"

namespace hushpage::jobs {

inline const std::map<std::string, Format> kFormats = {
    {"md", Format::markdown},     {"html", Format::html}, {"json", Format::json},
    {"doctags", Format::doctags}, {"text", Format::text}, {"chunks", Format::chunks},
};
/// Those, and the one format that is not text.
inline Format format_named(const std::string& name) {
  return name == "pdf" ? Format::pdf : kFormats.at(name);
}
inline const std::map<std::string, PictureMode> kPictureModes = {
    {"placeholder", PictureMode::placeholder},
    {"embedded", PictureMode::embedded},
    {"referenced", PictureMode::referenced},
};
inline const std::map<std::string, TextFormat> kTextFormats = {
    {"text", TextFormat::text}, {"md", TextFormat::markdown},      {"csv", TextFormat::csv},
    {"json", TextFormat::json}, {"jsonl", TextFormat::json_lines}, {"xml", TextFormat::xml},
    {"html", TextFormat::html},
};
inline const std::map<std::string, Aggregation> kAggregations = {
    {"simple", Aggregation::simple},
    {"first", Aggregation::first},
    {"max", Aggregation::max},
    {"average", Aggregation::average},
};
inline const std::map<std::string, Geometry> kGeometries = {
    {"auto", Geometry::automatic},
    {"natural", Geometry::natural},
    {"buckets", Geometry::buckets},
};
inline const std::map<std::string, ExistingOutput> kExistingOutputs = {
    {"refuse", ExistingOutput::refuse},
    {"overwrite", ExistingOutput::overwrite},
    {"skip", ExistingOutput::skip},
};
inline const std::map<std::string, Device> kDevices = {
    {"auto", Device::automatic},
    {"cpu", Device::cpu},
    {"gpu", Device::gpu},
};

}  // namespace hushpage::jobs
