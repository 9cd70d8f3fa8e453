#pragma once

// A line, a crop or a photo to plain text.

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hushpage/batch.h"
#include "hushpage/export.h"
#include "hushpage/transcript.h"

namespace HUSHPAGE_PUBLIC hushpage {

struct OcrOptions {
  /// With several, each image is read once in each.
  std::vector<Geometry> geometries = {Geometry::automatic};
  std::size_t max_tokens = 0;  ///< 0 for the reader's own limit.
  std::string password;
  int page_timeout = kPageTimeout;
};

/// As a line of `hushpage ocr --json` has it.
std::string to_json(const Transcript& transcript);

/// Where two transcripts part: the words that each has in that place.
struct Difference {
  std::string first, second;
};
std::vector<Difference> differences(const std::string& first, const std::string& second);

struct OcrBatch {
  /// Files, "-" for standard input, and folders, which stand for all the files below them.
  std::vector<std::filesystem::path> inputs;
  OcrOptions options;
  /// If set, the inputs are prepared tensors for this bucket. See Transcriber::read_tensor.
  std::optional<std::string> bucket;
  bool as_json = false;  ///< A line for each page, in NAME.ocr.jsonl; otherwise text, in NAME.txt.
  std::filesystem::path output_folder;
  ExistingOutput existing = ExistingOutput::refuse;

  /// If set and there is no output folder, it takes the results in place of files.
  std::function<void(std::string_view)> print;
  /// Optional; called as each file ends.
  std::function<void(const FileOutcome&)> on_file;
};

/// Loads its reader at the first use. Threads may share one.
class Transcriber {
 public:
  explicit Transcriber(ReaderOptions options = {kDefaultTranscriber});

  /// An image or a PDF; "-" is standard input. Gives a transcript for each page and geometry.
  std::vector<Transcript> read_file(const std::filesystem::path& path,
                                    const OcrOptions& options = {},
                                    const Observer& observer = {}) const;
  /// `name` stands for the file in messages.
  std::vector<Transcript> read_bytes(std::string content, const std::string& name,
                                     const OcrOptions& options = {},
                                     const Observer& observer = {}) const;
  /// A file of a bucket's `pixel_values`, as raw little-endian FP32. A wrong bucket, size or value
  /// is refused before the reader is loaded.
  Transcript read_tensor(const std::filesystem::path& path, const std::string& bucket,
                         std::size_t max_tokens = 0, const Observer& observer = {}) const;

  /// One file's failure is its own outcome, and the others go on.
  std::vector<FileOutcome> read_files(const OcrBatch& batch, const Observer& observer = {}) const;

 private:
  class Engine;
  std::shared_ptr<Engine> engine_;
};

}  // namespace hushpage
