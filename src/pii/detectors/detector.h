#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "checkpoint/checkpoint.h"
#include "hub/resolve.h"
#include "hushpage/models.h"
#include "ops/compute.h"
#include "pii/policy.h"

namespace hushpage::pii {

/// A model that finds personal data, in a policy's types. Immutable: threads may share one.
class Detector {
 public:
  virtual ~Detector() = default;
  /// For each text of a passage, whose bytes their places are. Hits may overlap, and include kept
  /// types, which serve as evidence.
  virtual std::vector<std::vector<Claim>> detect(std::span<const std::string> texts,
                                                 const Observer& observer) const = 0;
  /// Whether it is asked a policy's further labels.
  virtual bool takes_labels() const = 0;
  /// Whether it was trained on a language, given by its ISO 639-2/T code.
  virtual bool knows_language(std::string_view language) const = 0;
  /// Whether its vocabulary shows that a word, given in lower case, is common in that spelling.
  virtual bool is_common_word(std::string_view /*word*/) const { return false; }
};

/// By its config.json alone.
bool is_detector(const std::filesystem::path& checkpoint);
/// What the hub must supply for a detector.
void detector_needs(const std::filesystem::path& folder, const hub::Obtain& obtain);

/// `policy` must outlive the detector.
std::unique_ptr<Detector> load_detector(const Checkpoint& checkpoint, const Policy& policy,
                                        Compute compute, const SharedModels& store = {});

// The kinds of detector, for `load_detector`.
using LoadDetector = std::unique_ptr<Detector>(const Checkpoint& checkpoint, const Policy& policy,
                                               Compute compute, const SharedModels& store);
LoadDetector load_gliner2_detector, load_layout_detector, load_tagging_detector;

/// For a model that knows only sentences: cells and rows end in punctuation, at the same offsets.
std::string as_prose(std::string text);

}  // namespace hushpage::pii
