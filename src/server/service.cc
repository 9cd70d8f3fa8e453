#include "server/service.h"

#include <algorithm>

namespace hushpage::server {
namespace {

void allow_values(const jobs::Options& asked, const std::string& name,
                  std::initializer_list<const char*> values) {
  std::map<std::string, bool> choices;
  for (const char* value : values) choices[value] = true;
  for (const std::string& value : asked.all(name)) {
    // In another case of letters, it would be a path.
    if (!choices.contains(value)) jobs::Options::choose(name, "", choices);
  }
}

}  // namespace

jobs::Options Service::options_for(Job job, jobs::Options asked) const {
  for (const char* name : {"threads", "fast", "device", "batch", "passphrase"}) {
    if (asked.has(name)) fail(ErrorCode::usage, '"', name, "\" is set when the server is started");
  }
  allow_values(asked, "reader", {"model", "tesseract", "text"});
  allow_values(asked, "detector", {"none"});
  allow_values(asked, "policy", {"default", "hipaa", "us-court"});
  if (asked.text("lang").find_first_of("./\\") != std::string::npos)
    fail(ErrorCode::usage, "\"lang\" must be such as deu or fas+eng");

  const auto inherit = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (asked.has(name)) continue;
      for (const std::string& value : options.models.all(name)) asked.add(name, value);
    }
  };
  inherit({"threads", "fast", "device"});
  if (job == Job::extract) {
    const std::vector<std::string> detectors = options.models.all("detector");
    if (!asked.has("detector") && !detectors.empty()) asked.set("detector", detectors.front());
    return asked;
  }
  inherit({"lang", "batch"});
  if (asked.text("reader", job == Job::convert ? "model" : "") == "model")
    asked.set("reader", options.models.text("reader", kDefaultReader));
  if (job == Job::redact) inherit({"detector", "policy", "passphrase"});
  return asked;
}

}  // namespace hushpage::server
