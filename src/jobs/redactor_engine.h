#pragma once

#include <mutex>
#include <optional>

#include "catalog/page_reader.h"
#include "hushpage/redact.h"
#include "pii/finder.h"

namespace hushpage {

/// What a Redactor keeps from one run to the next. Threads may share one.
class RedactorEngine {
 public:
  explicit RedactorEngine(const RedactorOptions& given);

  /// Loads the detectors at the first call.
  const pii::Finder& finder(const Observer& observer);
  /// Without detectors.
  const pii::Finder& rules() const { return rules_; }
  /// A memory for a new run. `values` may be null.
  pii::Memory memory_with(const KnownValues& values);
  std::string hash_key();
  /// The names of the models that a run uses.
  std::vector<std::string> models(bool has_read_pages) const;

  const RedactorOptions options;
  const pii::Policy policy;
  PageReader reader;

 private:
  const pii::Finder rules_;
  std::mutex mutex_;
  std::optional<pii::Finder> finder_;
  std::optional<std::string> hash_key_;
  KnownValues last_known_;
  std::shared_ptr<const pii::Memory> last_known_memory_;
};

}  // namespace hushpage
