#pragma once

// The jobs with named options, as the C API, Python and the server offer them.

#include <filesystem>
#include <variant>

#include "hushpage/ocr.h"
#include "hushpage/redact.h"
#include "jobs/options.h"
#include "jobs/recent.h"

namespace hushpage::jobs {

using Input = std::variant<std::filesystem::path, MemoryFile>;

/// Reads the file, if it is a path.
MemoryFile in_memory(Input input);

/// Loads each model once, and keeps it. Threads may share one.
///
/// The options "reader", "detector" and "policy" can name paths. No other does.
class Session {
 public:
  /// `base` has the callbacks. Cancelling gives no result, even if some pages were done.
  Conversion convert(Input input, const Options& options, const Observer& observer,
                     ConvertOptions base = {});
  std::vector<Transcript> ocr(Input input, const Options& options, const Observer& observer);
  Extraction extract(std::string_view text, const Options& options, const Observer& observer);
  std::vector<Finding> scan(std::string_view text, const Options& options,
                            const Observer& observer);

  // `batch` has the files, and the places of results.
  std::vector<FileOutcome> convert_files(BatchOptions batch, const Options& options,
                                         const Observer& observer);
  std::vector<TextOutcome> extract_files(TextBatch batch, const Options& options,
                                         const Observer& observer);
  std::vector<TextOutcome> scan_files(TextBatch batch, const Options& options,
                                      const Observer& observer);
  std::vector<TextOutcome> redact_files(TextBatch batch, const Options& options,
                                        const Observer& observer);
  std::vector<TextOutcome> plan_redaction(TextBatch batch, const Options& options,
                                          const Observer& observer);
  std::vector<TextOutcome> restore_files(TextBatch batch, const Options& options,
                                         const Observer& observer);

  std::shared_ptr<const Converter> converter(const Options& options);
  std::shared_ptr<const Redactor> redactor(const Options& options);

 private:
  ReaderOptions reader_of(const Options& options, const char* usual) const;
  std::shared_ptr<const Extractor> extractor(const Options& options);

  SharedModels models_ = share_models();
  Recent<Converter> converters_;
  Recent<Transcriber> transcribers_;
  Recent<Extractor> extractors_;
  Recent<Redactor> redactors_;
};

/// Those of the option "to"; Markdown if there is none, or DocTags with "raw".
std::vector<Format> formats_of(const Options& options);

}  // namespace hushpage::jobs
