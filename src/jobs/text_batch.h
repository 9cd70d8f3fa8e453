#pragma once

// What extracting, scanning, redacting and restoring share: which files, where their results go,
// and how each fails.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/atomic_file.h"
#include "hushpage/redact.h"
#include "jobs/outputs.h"
#include "sources/text/text_file.h"

namespace hushpage {

using Write = std::function<void(std::string_view)>;

class TextRun {
 public:
  enum class Result { same_format, json_lines };
  /// The extensions of the results of a PDF or an image, which begins with `head`.
  using PageExtensions = std::function<std::vector<std::string>(
      std::string_view head, const std::filesystem::path& input)>;

  struct Output {
    std::string extension;
    std::filesystem::path path;  ///< Empty if it is printed.
    bool is_wanted = true;       ///< False if it exists, and is kept.
    std::unique_ptr<AtomicFile> file;
    Write write;
    std::string content;  ///< Of a result in memory that has no file.
  };

  /// `suffix` is such as ".redacted". Without `page_extensions`, every file is taken for text.
  TextRun(const TextBatch& batch, const char* suffix, Result result, const Observer& observer,
          const PageExtensions& page_extensions = {});

  std::size_t size() const { return files_.size(); }
  TextOutcome& outcome(std::size_t i) { return files_[i].outcome; }
  bool has_pages(std::size_t i) const { return files_[i].has_pages; }
  std::string_view findings(std::size_t i) const { return files_[i].findings; }
  /// Whether printed lines must say which file they are of.
  bool names_files() const { return prints_ && !has_one_file_; }
  /// For a further file, such as a report, that must be none of the run's others.
  ReportFile plan_report(const std::filesystem::path& path) const;

  /// Opens a file that has not failed, and calls `work`. An error becomes the file's outcome,
  /// unless it would strike every file.
  void attempt(std::size_t i, const std::function<void(const sources::TextFile&)>& work);
  void attempt_pages(std::size_t i, const std::function<void(const Bytes&)>& work);
  /// The same, for a file that is not skipped, with the place for its result.
  void produce(std::size_t i,
               const std::function<void(const sources::TextFile&, const Write&)>& work);
  /// For a skipped file too, of whose results none is wanted.
  void produce_pages(std::size_t i, Access access,
                     const std::function<void(const Bytes&, std::span<const Output>)>& work);
  /// Gives the results produced so far their names, and reports their files.
  void commit();
  std::vector<TextOutcome> finish();

 private:
  struct File {
    TextOutcome outcome;
    std::vector<Output> outputs;
    std::optional<sources::Input> stream;  // What cannot be opened twice.
    bool has_pages = false;
    std::string_view findings;  // Of one in memory.
  };
  static sources::Input open(File& file);
  static void sniff(File& file, const PageExtensions& page_extensions);
  void plan(const char* suffix, Result result);
  static void keep_results(File& file);
  void try_file(std::size_t i, const std::function<void(File&)>& work);
  void open_output(Output& output, Access access, bool is_of_pages) const;
  static void guard(File& file, const std::function<void()>& work);

  const TextBatch& batch_;
  const Observer& observer_;
  std::vector<File> files_;
  OutputGuard guard_;
  bool has_one_file_ = false, prints_ = false, is_in_memory_ = false;
  std::size_t produced_ = 0, reported_ = 0;
};

/// Puts a "file" member into a line of JSON.
std::string with_file_name(std::string json, const std::filesystem::path& input);

}  // namespace hushpage
