#pragma once

// The jobs as the C API, Python and the server run them, again and again in one process.

#include <filesystem>
#include <variant>

#include "jobs/recent.h"
#include "jobs/settings.h"

namespace hushpage::jobs {

using Input = std::variant<std::filesystem::path, MemoryFile>;

/// Reads the file, if it is a path.
MemoryFile in_memory(Input input);

/// Loads each model once, and keeps it. Threads may share one.
class Session {
 public:
  Session() : Session(share_models()) {}
  /// With no `models`, each job loads its own.
  explicit Session(SharedModels models) : models_(std::move(models)) {}

  /// Cancelling gives no result, even if some pages were done.
  Conversion convert(Input input, const Settings& settings, const Observer& observer);
  std::vector<Transcript> ocr(Input input, const Settings& settings, const Observer& observer);
  std::vector<Finding> scan(std::string_view text, const Settings& settings,
                            const Observer& observer);
  /// Any job on the files that its part of `settings` has.
  std::vector<FileOutcome> run(Job job, const Settings& settings, const Observer& observer);

  std::shared_ptr<const Converter> converter(const Engines& engines);
  std::shared_ptr<const Transcriber> transcriber(const Engines& engines);
  std::shared_ptr<const Extractor> extractor(const Engines& engines);
  std::shared_ptr<const Redactor> redactor(const Engines& engines);

 private:
  SharedModels models_;
  Recent<Converter> converters_;
  Recent<Transcriber> transcribers_;
  Recent<Extractor> extractors_;
  Recent<Redactor> redactors_;
};

}  // namespace hushpage::jobs
