#include "jobs/batch_plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "catalog/names.h"
#include "jobs/outputs.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<Format, std::string_view> kExtensions[] = {
    {Format::markdown, ".md"},     {Format::html, ".html"}, {Format::json, ".json"},
    {Format::doctags, ".doctags"}, {Format::text, ".txt"},
};

// A folder that is converted into itself holds, on the second run, the results of the first:
// "a.md", "a.pdf.md" or "a.partial.md" beside "a.pdf".
void drop_earlier_results(std::vector<fs::path>& files) {
  const auto has_result_extension = [](const fs::path& file) {
    return file.extension() == ".jsonl" ||
           std::ranges::count(kExtensions, file.extension().string(),
                              &std::pair<Format, std::string_view>::second) > 0;
  };
  std::set<fs::path> sources;
  std::set<fs::path> json_sources;
  for (const fs::path& file : files) {
    if (!has_result_extension(file)) sources.insert({file.stem(), file.filename()});
    if (file.extension() == ".json") json_sources.insert(file.stem());
  }
  std::erase_if(files, [&](const fs::path& file) {
    if (!has_result_extension(file)) return false;
    const fs::path stem = file.stem();
    const bool has_suffix =
        stem.extension().string().starts_with(".partial") || stem.extension() == ".ocr";
    return sources.contains(has_suffix ? stem.stem() : stem) ||
           (file.extension() != ".json" && json_sources.contains(stem));
  });
}

// Hidden files and subfolders are left out.
std::vector<fs::path> files_in(const fs::path& folder, const fs::path& output_folder,
                               const OnSubfolder& on_subfolder, const DropResults& drop_results) {
  std::error_code error;
  std::vector<fs::path> files(fs::directory_iterator(folder, error), {});
  if (error) fail(ErrorCode::input, "cannot read the folder ", folder, ": ", error.message());
  std::erase_if(files, [&](const fs::path& file) {
    if (file.filename().string().starts_with('.')) return true;
    if (is_directory(file, error) && !equivalent(file, output_folder, error) && on_subfolder) {
      on_subfolder(file);
    }
    // A broken link stays, to be reported. A pipe or a device would block the run.
    return exists(file, error) && !is_regular_file(file, error);
  });
  if (equivalent(folder, output_folder.empty() ? "." : output_folder, error)) drop_results(files);
  if (files.empty()) fail(ErrorCode::input, "the folder ", folder, " holds no files");
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::string_view extension_of(Format format) {
  for (const auto& [known, extension] : kExtensions) {
    if (known == format) return extension;
  }
  fail(ErrorCode::usage, "unknown format ", static_cast<int>(format));
}

std::vector<fs::path> expand_inputs(const std::vector<fs::path>& inputs,
                                    const fs::path& output_folder, const OnSubfolder& on_subfolder,
                                    const DropResults& drop_results) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    const bool is_folder = !is_standard_input(input) && is_directory(input, ignored);
    for (const fs::path& file : is_folder
                                    ? files_in(input, output_folder, on_subfolder, drop_results)
                                    : std::vector{input}) {
      if (seen.insert(absolute(file, ignored).lexically_normal()).second) files.push_back(file);
    }
  }
  return files;
}

std::vector<PlannedFile> plan_batch(const BatchOptions& options) {
  std::vector<PlannedFile> plan;
  std::map<std::string, int> stem_counts;
  const auto on_subfolder = [&](const fs::path& folder) {
    const bool is_own = options.show_layout && folder.native().ends_with("_layout");
    if (options.on_subfolder && !is_own) options.on_subfolder(folder);
  };
  const std::optional<FileIdentity> report = identity_of(options.report);
  for (const fs::path& file :
       expand_inputs(options.inputs, options.output_folder, on_subfolder, drop_earlier_results)) {
    if (report && identity_of(file) == report && std::ranges::count(options.inputs, file) == 0)
      continue;
    plan.push_back({file, stem_of(file)});
    ++stem_counts[plan.back().stem];
  }

  if (plan.empty()) fail(ErrorCode::input, "there is no file to convert but the report");

  std::map<std::string, fs::path> owners;
  for (auto& [input, stem] : plan) {
    if (stem_counts[stem] > 1 && !is_standard_input(input)) stem = input.filename();
    if (const auto [owner, is_new] = owners.emplace(stem, input); !is_new) {
      fail(ErrorCode::usage, owner->second, " and ", input, " would get results of the same name. ",
           "Convert them into different folders.");
    }
  }
  return plan;
}

}  // namespace hushpage
