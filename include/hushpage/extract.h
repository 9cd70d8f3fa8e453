#pragma once

// Entities for any labels, and classes, records and relations, exactly as the model gives them.
// To remove personal data, use redact.h.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hushpage/device.h"
#include "hushpage/export.h"
#include "hushpage/models.h"
#include "hushpage/progress.h"

namespace HUSHPAGE_PUBLIC hushpage {

struct Label {
  std::string name;
  std::string description;  ///< Optional; for GLiNER2 only.
};

/// How a token classifier's tokens become words: transformers' `aggregation_strategy`.
enum class Aggregation { simple, first, max, average };

struct ExtractOptions {
  /// GLiNER2 needs labels or a schema. With a token classifier they choose among its own.
  std::vector<Label> labels;
  /// For GLiNER2: the JSON that the package's `Schema.from_json` reads.
  std::string schema;
  /// By default 0.5 for GLiNER2, and 0 for a token classifier.
  std::optional<float> threshold;
  Aggregation aggregation = Aggregation::max;
};

struct Entity {
  std::string label;
  std::string text;
  /// In code points, `end` excluded. As in its package, GLiNER2 ends a text with a period if it has
  /// none, and an entity can include that.
  std::size_t start = 0, end = 0;
  float confidence = 0;
};

struct Extraction {
  std::vector<Entity> entities;
  /// The whole result on one line, in the shape of the `gliner2` package.
  std::string json;
};

/// Throws if ExtractOptions::schema could not be this. Needs no model.
void check_schema(std::string_view json);

/// Loads its model at the first use. Threads may share one.
class Extractor {
 public:
  /// With 0 threads, one for each usable CPU. `fast` is rounded arithmetic, which changes scores
  /// a little.
  explicit Extractor(std::string detector = kDefaultExtractor, int threads = 0, bool fast = false,
                     Device device = Device::automatic, SharedModels models = {});

  /// `text` is UTF-8.
  Extraction extract(std::string_view text, const ExtractOptions& options,
                     const Observer& observer = {}) const;

 private:
  class Engine;
  std::shared_ptr<Engine> engine_;
};

}  // namespace hushpage
