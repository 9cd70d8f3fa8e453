#pragma once

// The loop over files that all jobs share: which files there are, where their results go, and how
// each fails.

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "hushpage/batch.h"
#include "jobs/input_files.h"
#include "jobs/outputs.h"
#include "sources/registry.h"

namespace hushpage {

/// What every public batch says of its files.
struct JobFiles {
  template <typename Batch>
  static JobFiles of(const Batch& batch) {
    return {batch.inputs, batch.output_folder, batch.existing, batch.print, batch.on_file};
  }

  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output_folder;
  ExistingOutput existing;
  std::function<void(std::string_view)> print;
  std::function<void(const FileOutcome&)> on_file;
  std::span<const MemoryFile> contents;
  std::filesystem::path root, report, vault, findings, log, bundle;
  TextOptions text;
  std::string password;
};

/// How the jobs differ in the loop.
struct JobRules {
  std::string suffix;  ///< Between a result's stem and its extension, such as ".redacted".
  /// Tells an earlier run's result. By default, the suffix does.
  decltype(InputRules::is_result) is_result;
  std::string dropped_suffix;         ///< Taken off an input's stem.
  bool keeps_format = false;          ///< A result has its input's extension.
  bool prints_many = false;           ///< The results of several files can be printed in a row.
  bool holds_results_back = false;    ///< Nothing is printed before `deliver`.
  bool lists_attachments = false;     ///< Those of a PDF are inputs too, if results are saved.
  bool reports_interruption = false;  ///< It is the last file's outcome, and is not thrown.
};

struct Output {
  std::string extension;
  Access access = Access::usual;
  std::filesystem::path path;
  bool is_kept = false;  ///< It exists, and stays.
  std::unique_ptr<sources::Result> result;
  std::string content;  ///< Of a result in memory.
};

struct JobFile {
  FileOutcome outcome;
  /// Its results' place below the output folder, and the start of their names.
  std::filesystem::path folder;
  std::string stem;
  bool shares_stem = false;  ///< With another input of its folder.
  std::vector<Output> outputs;
  std::optional<sources::File> opened;
  TextOptions text;
  bool is_attachment = false;  ///< Of a PDF. Its input's path names no file.

  /// Of its first result, below the output folder.
  std::string result_name() const {
    return (folder / outputs.front().path.filename()).generic_string();
  }
};

class FileLoop {
 public:
  using Work = std::function<void(JobFile&)>;

  FileLoop(JobFiles files, JobRules rules, const Observer& observer);

  std::span<JobFile> files() { return files_; }
  bool prints() const { return prints_; }
  bool is_in_memory() const { return is_in_memory_; }
  /// Whether a job that can print any number of results will do so. Known before `plan`.
  bool may_print() const { return given_.print && given_.output_folder.empty() && !is_in_memory_; }
  /// Whether printed results must say which file they are of.
  bool prints_several() const { return prints_ && !has_one_file_; }
  const OutputGuard& guard() const { return guard_; }
  const std::filesystem::path& output_folder() const { return given_.output_folder; }

  /// `add_outputs` says which results a file gets. Refuses or skips those that exist, so that this
  /// costs no time.
  void plan(const Work& add_outputs);
  /// Plans a file's results again, under a new folder and stem.
  void rename(JobFile& file, const std::filesystem::path& folder, const std::string& stem);
  /// Plans one result with that extension in place of a file's own.
  void replace_outputs(JobFile& file, const std::string& extension);
  /// Plans a file of the whole run, such as its report. An empty path is none.
  void plan_extra(const std::filesystem::path& path, const char* kind);
  /// The path of a result or of a folder beside it, such as NAME_layout.
  std::filesystem::path path_of(const JobFile& file, const std::string& ending) const;

  /// Standard input is read once, however often this is called.
  static const sources::File& open(JobFile& file);
  /// Calls `work`, unless the file has failed. An error becomes the file's outcome, unless it would
  /// strike every file.
  void attempt(JobFile& file, const Work& work) const;
  /// The same, with a report of progress.
  void step(JobFile& file, const Work& work) const;
  /// One for each of its outputs. What is written to a kept one is dropped.
  std::vector<sources::Result*> open_results(JobFile& file) const;
  /// Gives a file's results their names, or prints them, and reports its outcome.
  void deliver(JobFile& file) const;

  /// Takes each file that is not skipped through `step` and `deliver`.
  std::vector<FileOutcome> run(const Work& work);
  std::vector<FileOutcome> outcomes() const;
  /// If one is asked for. `write` gives its content.
  void write_report(const std::function<void(sources::Result&)>& write) const;

 private:
  void add_attachments();
  std::filesystem::path path_of(const JobFile& file, const Output& output) const;
  /// Null, or the input that has the path already.
  const std::filesystem::path* claim(const std::filesystem::path& path, const JobFile& file);
  void check_existing(JobFile& file) const;
  void deliver(FileOutcome& outcome, Output& output) const;

  JobFiles given_;
  JobRules rules_;
  const Observer& observer_;
  ScratchFile attachments_;
  std::vector<JobFile> files_;
  OutputGuard guard_;
  std::map<std::filesystem::path, std::filesystem::path> owners_;  // By each result's full path.
  bool is_in_memory_, has_one_file_ = false, prints_ = false;
};

}  // namespace hushpage
