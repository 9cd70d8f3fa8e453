#pragma once

// From a passage to its findings, in two readings. A name on the last page must also go from the
// first, so every passage is searched, and its sure values remembered, before any is decided.

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "document/passage.h"
#include "models/text_batches.h"
#include "pii/detectors/detector.h"
#include "pii/finding.h"
#include "pii/memory.h"

namespace hushpage::pii {

/// In bytes of a passage's text.
using Detections = std::vector<Claim>;

/// Immutable: threads may share one.
class Finder {
 public:
  /// `policy` must outlive the finder.
  Finder(const Policy& policy, std::vector<std::unique_ptr<Detector>> detectors);

  Tokens tokenize(const Passage& passage) const;
  /// What the detectors say of each passage. Short ones cost less together.
  std::vector<Detections> detect(std::span<const Passage* const> passages,
                                 const Observer& observer) const;
  bool has_detectors() const { return !detectors_.empty(); }

  /// The first reading. Its claims mean something only to `decide`, with the same passage.
  std::vector<Claim> search(const Passage& passage, const Tokens& tokens,
                            const Detections& detections, Memory& memory) const;
  std::vector<Claim> search(const Passage& passage, const Tokens& tokens, Memory& memory,
                            const Observer& observer) const {
    return search(passage, tokens, detect(std::array{&passage}, observer).front(), memory);
  }
  /// The second, which adds the remembered values. The findings are in order, do not overlap, and
  /// touch the passage's body. Those of a kept person are marked. With no claims, it gives the
  /// remembered values that a text holds.
  std::vector<Finding> decide(const Passage& passage, const Tokens& tokens,
                              std::vector<Claim> claims, const Memory& memory) const;

  /// Puts the policy's kept people into a run's memory, so that their forms are known.
  void introduce_kept_people(Memory& memory) const;

  /// What a pattern or a checksum shows, in bytes of the passage, before overlaps are joined.
  std::vector<Claim> find_forms(const Passage& passage) const;

  /// Remembers a value that was found elsewhere.
  void remember(std::string_view value, TypeId type, Memory& memory) const;
  /// The same by the name of its type. One that the policy lacks is passed over.
  void remember(std::string_view value, const std::string& type, Memory& memory) const;
  /// The Finding::identity of a value, among the people that `memory` knows.
  std::string identity_of(std::string_view value, TypeId type, const Memory& memory = {}) const;

  /// False if there are detectors, and none of them was trained on it.
  bool knows_language(std::string_view language) const;
  /// Whether the text that the findings leave is reliably, in part, in such a language.
  bool keeps_unknown_language(const Passage& passage, const Tokens& tokens,
                              std::span<const Finding> findings) const;
  const Policy& policy() const { return policy_; }

 private:
  IsCommonWord common_words() const;

  const Policy& policy_;
  std::vector<std::unique_ptr<Detector>> detectors_;
  mutable TextBatches batches_;
};

}  // namespace hushpage::pii
