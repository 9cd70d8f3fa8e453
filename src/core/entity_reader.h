#pragma once

#include <filesystem>
#include <memory>

#include "hushpage/extract.h"
#include "models/gliner2/model.h"
#include "models/text_batches.h"
#include "models/token_classifier/model.h"
#include "ops/compute.h"

namespace hushpage {

/// An extraction's text and options, checked with no model.
struct EntityQuery {
  EntityQuery(std::string_view utf8, const ExtractOptions& given);

  std::string_view text;
  const ExtractOptions& options;
  gliner2::Schema schema;
};

/// GLiNER2 or a token classifier, with the decoding of its reference. Threads may share one.
class EntityReader {
 public:
  EntityReader(const Checkpoint& checkpoint, Compute compute, const SharedModels& store);

  Extraction extract(const EntityQuery& query, const Observer& observer) const;

 private:
  std::shared_ptr<const gliner2::Model> gliner2_;
  std::shared_ptr<const token_classifier::Model> classifier_;
  mutable TextBatches batches_;
};

float checked_threshold(float threshold);

}  // namespace hushpage
