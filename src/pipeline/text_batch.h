#pragma once

// What the four jobs on text files share: which files, where their results go, and how each fails.

#include <functional>
#include <memory>
#include <vector>

#include "base/atomic_file.h"
#include "hushpage/redact.h"
#include "pipeline/outputs.h"
#include "textfile/text_file.h"

namespace hushpage {

using Write = std::function<void(std::string_view)>;

class TextRun {
 public:
  enum class Result { same_format, json_lines };
  /// `suffix` is such as ".redacted".
  TextRun(const TextBatch& batch, const char* suffix, Result result, const Observer& observer);

  std::size_t size() const { return files_.size(); }
  TextOutcome& outcome(std::size_t i) { return files_[i].outcome; }
  /// Whether printed lines must say which file they are of.
  bool names_files() const { return prints_ && !has_one_file_; }

  /// Opens a file that has not failed, and calls `work`. An error becomes the file's outcome,
  /// unless it would strike every file.
  void attempt(std::size_t i, const std::function<void(const textfile::TextFile&)>& work);
  /// The same, for a file that is not skipped, with the place for its result.
  void produce(std::size_t i,
               const std::function<void(const textfile::TextFile&, const Write&)>& work);
  /// Gives the results produced so far their names, and reports their files.
  void commit();
  std::vector<TextOutcome> finish();

 private:
  struct File {
    TextOutcome outcome;
    std::filesystem::path output;
    std::optional<textfile::Source> stream;  // What cannot be opened twice.
    std::unique_ptr<AtomicFile> result;
  };
  void plan(const char* suffix, Result result);
  void guard(File& file, const std::function<void()>& work);

  const TextBatch& batch_;
  const Observer& observer_;
  std::vector<File> files_;
  bool has_one_file_ = false, prints_ = false;
  std::size_t produced_ = 0, reported_ = 0;
};

/// Puts a "file" member into a line of JSON.
std::string with_file_name(std::string json, const std::filesystem::path& input);

}  // namespace hushpage
