#include "jobs/file_loop.h"

#include <algorithm>
#include <utility>

#include "base/observe.h"
#include "jobs/attachments.h"

namespace hushpage {

namespace fs = std::filesystem;

FileLoop::FileLoop(JobFiles files, JobRules rules, const Observer& observer)
    : given_(std::move(files)),
      rules_(std::move(rules)),
      observer_(observer),
      guard_(given_.existing),
      is_in_memory_(!given_.contents.empty() && given_.output_folder.empty()) {
  if (given_.inputs.empty() == given_.contents.empty())
    fail(ErrorCode::usage, "a batch needs an input: either paths, or files in memory");
  const auto is_result = [&](const fs::path& name, const Neighbours&) {
    return has_suffix(name, rules_.suffix);
  };
  for (InputFile& input :
       list_inputs(given_.inputs,
                   {given_.output_folder,
                    given_.root,
                    {given_.report, given_.vault, given_.log, given_.bundle, given_.findings},
                    rules_.is_result ? rules_.is_result : is_result})) {
    files_.push_back({.outcome = {.input = input.path, .error = input.error},
                      .folder = input.folder,
                      .text = given_.text});
    guard_.protect(input.path);
  }
  for (const MemoryFile& input : given_.contents) {
    const fs::path name = fs::path(input.name).filename();
    files_.push_back(
        {.outcome = {input.folder / name},
         .folder = input.folder,
         .opened = {
             {sources::Input::of_memory(input.content), name, {}, input.findings, given_.text}}});
  }
  guard_.protect(given_.findings);
  has_one_file_ =
      given_.inputs.size() == 1 && files_.front().outcome.input == given_.inputs.front();

  if (rules_.lists_attachments && !is_in_memory_ && !(may_print() && rules_.prints_many))
    add_attachments();

  std::map<fs::path, int> stem_counts;
  for (JobFile& file : files_) {
    const fs::path stem = stem_of(file.outcome.input);
    file.stem = stem.extension() == rules_.dropped_suffix ? stem.stem() : stem;
    ++stem_counts[file.folder / file.stem];
  }
  for (JobFile& file : files_) file.shares_stem = stem_counts[file.folder / file.stem] > 1;
}

// They follow their PDF, and may have attachments themselves.
void FileLoop::add_attachments() {
  for (std::size_t i = 0; i < files_.size(); ++i) {
    std::vector<JobFile> attached;
    attempt(files_[i],
            [&](JobFile& file) { attached = attachments_of(file, given_.password, attachments_); });
    files_.insert(files_.begin() + static_cast<std::ptrdiff_t>(i) + 1,
                  std::make_move_iterator(attached.begin()),
                  std::make_move_iterator(attached.end()));
  }
}

fs::path FileLoop::path_of(const JobFile& file, const std::string& ending) const {
  const std::string own_extension = file.shares_stem ? file.outcome.input.extension() : "";
  return given_.output_folder / file.folder / (file.stem + own_extension + ending);
}

fs::path FileLoop::path_of(const JobFile& file, const Output& output) const {
  const std::string ending = rules_.suffix + output.extension;
  const bool shows_own_extension =
      rules_.keeps_format && output.extension == file.outcome.input.extension();
  return shows_own_extension ? given_.output_folder / file.folder / (file.stem + ending)
                             : path_of(file, ending);
}

const fs::path* FileLoop::claim(const fs::path& path, const JobFile& file) {
  const auto [owner, is_new] =
      owners_.emplace(is_in_memory_ ? path : full_path(path), file.outcome.input);
  return is_new ? nullptr : &owner->second;
}

void FileLoop::plan(const Work& add_outputs) {
  for (JobFile& file : files_) attempt(file, add_outputs);
  const std::vector<Output>& first = files_.front().outputs;
  const bool has_one_text = has_one_file_ && first.size() <= 1 &&
                            (first.empty() || !sources::names_binary(first[0].extension));
  prints_ = may_print() && (rules_.prints_many || has_one_text);
  if (!given_.vault.empty()) owners_.emplace(full_path(given_.vault), given_.vault);
  for (JobFile& file : files_) {
    for (Output& output : file.outputs) {
      output.path = path_of(file, output);
      if (const fs::path* owner = prints_ ? nullptr : claim(output.path, file)) {
        fail(ErrorCode::usage, *owner, " and ", file.outcome.input, " would both be written to ",
             output.path, ". Give them different folders.");
      }
    }
  }
  if (!prints_ && !is_in_memory_) make_writable_folder(given_.output_folder);
  for (JobFile& file : files_) attempt(file, [&](JobFile&) { check_existing(file); });
  plan_extra(given_.report, "report");
}

void FileLoop::check_existing(JobFile& file) const {
  if (prints_ || is_in_memory_) return;
  file.outcome.kept.clear();
  for (Output& output : file.outputs) {
    output.is_kept = !guard_.should_write(output.path);
    if (output.is_kept) file.outcome.kept.push_back(output.path);
  }
  file.outcome.skipped = std::ranges::all_of(file.outputs, &Output::is_kept);
}

void FileLoop::plan_extra(const fs::path& path, const char* kind) {
  if (path.empty()) return;
  if (!owners_.emplace(full_path(path), path).second)
    fail(ErrorCode::usage, "the ", kind, " cannot be ", path, ", which this run writes too");
  make_writable_folder(path.parent_path());
  if (!guard_.should_write(path))
    fail(ErrorCode::usage, path, " already exists. Give this run's ", kind, " another name.");
}

void FileLoop::replace_outputs(JobFile& file, const std::string& extension) {
  for (const Output& output : std::exchange(file.outputs, {}))
    owners_.erase(is_in_memory_ ? output.path : full_path(output.path));
  file.outputs.push_back({extension});
  rename(file, file.folder, std::string(file.stem));
}

void FileLoop::rename(JobFile& file, const fs::path& folder, const std::string& stem) {
  for (const Output& output : file.outputs)
    owners_.erase(is_in_memory_ ? output.path : full_path(output.path));
  file.folder = folder;
  const auto is_free = [&](const Output& output) {
    const fs::path path = path_of(file, output);
    return !owners_.contains(is_in_memory_ ? path : full_path(path));
  };
  file.stem = stem;
  for (int number = 2; !std::ranges::all_of(file.outputs, is_free); ++number)
    file.stem = concat(stem, '-', number);
  for (Output& output : file.outputs) claim(output.path = path_of(file, output), file);
  check_existing(file);
}

const sources::File& FileLoop::open(JobFile& file) {
  if (!file.opened)
    file.opened = {.input = sources::Input::of_file(file.outcome.input),
                   .name = file.outcome.input,
                   .text = file.text};
  return *file.opened;
}

void FileLoop::attempt(JobFile& file, const Work& work) const {
  if (file.outcome.error) return;
  const auto note = [&](ErrorCode code, const std::string& cause) {
    const std::string name = describe_input(file.outcome.input);
    const bool is_complete =
        code == ErrorCode::interrupted || cause.find(name) != std::string::npos;
    file.outcome.error = Error(code, is_complete ? cause : name + ": " + cause);
  };
  try {
    work(file);
  } catch (const Error& error) {
    const bool is_interruption = error.code() == ErrorCode::interrupted;
    if (error.code() == ErrorCode::model || (is_interruption && !rules_.reports_interruption))
      throw;
    note(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    note(ErrorCode::input, "there is not enough memory");
  }
  if (file.opened) file.opened->input.close();
}

void FileLoop::step(JobFile& file, const Work& work) const {
  attempt(file, [&](JobFile&) {
    announce(observer_, {Stage::file, static_cast<std::uint64_t>(&file - files_.data()),
                         files_.size(), file.outcome.input.native()});
    work(file);
  });
}

std::vector<sources::Result*> FileLoop::open_results(JobFile& file) const {
  std::vector<sources::Result*> results;
  for (Output& output : file.outputs) {
    if (output.is_kept || (rules_.holds_results_back && (prints_ || is_in_memory_))) {
      output.result = std::make_unique<sources::Result>();
    } else if (prints_) {
      output.result = std::make_unique<sources::Result>(given_.print);
    } else if (is_in_memory_) {
      output.result = std::make_unique<sources::Result>(
          [&output](std::string_view bytes) { output.content += bytes; });
    } else {
      make_writable_folder(output.path.parent_path());
      output.result = std::make_unique<sources::Result>(output.path, output.access);
    }
    results.push_back(output.result.get());
  }
  return results;
}

void FileLoop::deliver(FileOutcome& outcome, Output& output) const {
  if (!prints_ && !is_in_memory_) {
    output.result->commit(guard_.if_exists());
    return outcome.written.push_back(output.path);
  }
  output.result->flush();
  if (rules_.holds_results_back) {
    output.result->read_back().for_each_chunk([&](std::string_view bytes) {
      prints_ ? given_.print(bytes) : void(output.content += bytes);
    });
  }
  if (is_in_memory_) outcome.results.push_back({output.path, std::move(output.content)});
}

void FileLoop::deliver(JobFile& file) const {
  for (Output& output : file.outputs) {
    if (output.result && !output.is_kept)
      attempt(file, [&](JobFile&) { deliver(file.outcome, output); });
    output.result.reset();
  }
  if (file.outcome.error) file.outcome.skipped = file.outcome.is_verified = false;
  if (given_.on_file) given_.on_file(file.outcome);
}

std::vector<FileOutcome> FileLoop::run(const Work& work) {
  std::vector<FileOutcome> outcomes;
  for (JobFile& file : files_) {
    if (!file.outcome.skipped) step(file, work);
    deliver(file);
    const FileOutcome& outcome = outcomes.emplace_back(std::move(file.outcome));
    if (!outcome.remaining_pages.empty() ||
        (outcome.error && outcome.error->code() == ErrorCode::interrupted))
      break;
  }
  return outcomes;
}

std::vector<FileOutcome> FileLoop::outcomes() const {
  std::vector<FileOutcome> outcomes;
  outcomes.reserve(files_.size());
  for (const JobFile& file : files_) outcomes.push_back(file.outcome);
  return outcomes;
}

void FileLoop::write_report(const std::function<void(sources::Result&)>& write) const {
  if (given_.report.empty()) return;
  sources::Result report(given_.report, Access::usual);
  write(report);
  report.commit(guard_.if_exists());
}

int exit_code_of(const std::vector<FileOutcome>& outcomes, bool is_strict) {
  const auto any = [&](const auto& holds) { return std::ranges::any_of(outcomes, holds); };
  const auto any_error = [&](ErrorCode code) {
    return any([&](const FileOutcome& one) { return one.error && one.error->code() == code; });
  };
  const auto any_flag = [&](FlagWeight least) {
    return any([&](const FileOutcome& one) {
      return std::ranges::any_of(
          one.flags, [&](const ReviewFlag& flag) { return kind_of(flag.reason).weight >= least; });
    });
  };
  if (any_error(ErrorCode::interrupted) ||
      any([](const FileOutcome& one) { return !one.remaining_pages.empty(); }))
    return static_cast<int>(ErrorCode::interrupted);
  if (any_error(ErrorCode::verification)) return static_cast<int>(ErrorCode::verification);
  if (outcomes.size() == 1 && outcomes[0].error) return static_cast<int>(outcomes[0].error->code());
  if (any_flag(FlagWeight::partial) ||
      any([](const FileOutcome& one) { return one.error || !one.incomplete_pages.empty(); }))
    return kExitPartial;
  return any_flag(is_strict ? FlagWeight::advice : FlagWeight::doubt) ? kExitNeedsALook : 0;
}

}  // namespace hushpage
