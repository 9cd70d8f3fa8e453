#pragma once

#include "jobs/page_redaction.h"

namespace hushpage {

struct ReportedFile {
  std::string safe_name;
  std::string sha256;  ///< Empty if it was not read as a PDF or an image.
  RedactionLog log;
};

/// JSON that holds no personal data. `models` are those that ran.
std::string write_redaction_report(const std::vector<TextOutcome>& outcomes,
                                   const std::vector<ReportedFile>& files,
                                   const std::vector<std::string>& models);

}  // namespace hushpage
