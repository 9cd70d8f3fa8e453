#include "server/service.h"

namespace hushpage::server {

jobs::Settings Service::settings_for(jobs::Job job, const jobs::Options& asked) const {
  jobs::Options options = jobs::accept(job, jobs::kRequest, asked);
  // Tesseract makes a path of a language.
  if (options.text("lang").find_first_of("./\\") != std::string::npos)
    fail(ErrorCode::usage, "\"lang\" must be such as deu or fas+eng");

  jobs::Options own = started_with;
  // The server's reader is for converting, and for a request that asks for it.
  if (job != jobs::kConvert) own.set("reader", "");
  if (options.text("reader") == "model")
    options.set("reader",
                started_with.text("reader", job == jobs::kConvert ? kAutoReader : kDefaultReader));
  if (job == jobs::kExtractText && own.has("detector"))
    own.set("detector", own.all("detector").front());
  options.inherit(own);
  return jobs::settings_of(job, options);
}

}  // namespace hushpage::server
