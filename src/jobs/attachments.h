#pragma once

#include <string>
#include <vector>

#include "jobs/file_loop.h"

namespace hushpage {

/// The attachments of a PDF, as inputs whose results go to NAME_attachments/ beside its own. Their
/// bytes wait in `store`. Any other file has none, and nor has a PDF that cannot be opened.
std::vector<JobFile> attachments_of(JobFile& file, const std::string& password, ScratchFile& store);

}  // namespace hushpage
