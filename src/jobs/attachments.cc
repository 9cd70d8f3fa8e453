#include "jobs/attachments.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "jobs/input_files.h"
#include "pdf/pdf_file.h"
#include "sources/compound/file_name.h"
#include "sources/compound/nesting.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEnding = "_attachments";

std::size_t depth_of(const JobFile& file) {
  return std::ranges::count_if(
      file.folder, [](const fs::path& name) { return name.native().ends_with(kEnding); });
}

}  // namespace

std::vector<JobFile> attachments_of(JobFile& file, const std::string& password,
                                    ScratchFile& store) {
  std::vector<JobFile> files;
  std::unique_ptr<PageSource> source;
  const fs::path& input = file.outcome.input;
  sources::fault_in([&] {
    const sources::Input& bytes = FileLoop::open(file).input;
    if (is_pdf(bytes.read(0, 1024)) && depth_of(file) < limits::kFileDepth)
      source = sources::open_pages(bytes.whole(), password);
  });
  if (!source) return files;
  file.opened->lists_attachments = true;
  std::set<fs::path> names;
  for (const Attachment& attachment : source->attachments()) {
    const fs::path own = sources::plain_file_name(attachment.name, "");
    fs::path name = own;
    for (std::size_t number = names.size(); !names.insert(name).second;)
      name = concat(own.stem().string(), '-', ++number, own.extension().string());
    JobFile& attached =
        files.emplace_back(JobFile{.outcome = {input / name},
                                   .folder = file.folder / concat(stem_of(input), kEnding),
                                   .is_attachment = true});
    const auto fault = sources::fault_in([&] {
      attached.opened = {sources::Input::appended_to(store, attachment.content()), input / name};
    });
    if (fault) attached.outcome.error = Error(ErrorCode::input, concat(input / name, ": ", *fault));
    if (store.size() > limits::kFileBytes)
      fail_past_limit("its attachments are larger than the limit of ", limits::kFileBytes >> 30U,
                      " GiB");
  }
  return files;
}

}  // namespace hushpage
