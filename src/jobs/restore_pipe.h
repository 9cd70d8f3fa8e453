#pragma once

#include <optional>

#include "hushpage/redact.h"
#include "redaction/restore.h"
#include "sources/input.h"

namespace hushpage {

/// Standard input as it arrives, such as the answer that a language model is still writing.
class PipedAnswer {
 public:
  /// Reads until the kind of input can be told. All three must outlive it.
  PipedAnswer(const TextBatch& batch, const std::string& passphrase, const Observer& observer);

  /// Prints it as it comes, if it is prose in UTF-8. Otherwise it gives nothing, and prints
  /// nothing.
  std::optional<redaction::Restoration> restore();
  /// All of it, if it was not restored.
  sources::Input whole() const { return sources::Input::of_standard_input(start_); }

 private:
  bool is_prose() const;

  const TextBatch& batch_;
  const std::string& passphrase_;
  const Observer& observer_;
  std::string start_;
};

}  // namespace hushpage
