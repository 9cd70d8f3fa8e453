#pragma once

// From scores to what the package returns, with confidences and spans.

#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

#include "models/gliner2/model.h"

namespace hushpage::gliner2 {

using Json = nlohmann::ordered_json;

/// Offsets count code points. As in the package, an end can lie one past the text's.
Json extract(const Model& model, std::string_view text, const Schema& schema, float threshold,
             const Observer& observer);

/// The same for each text, with short ones packed together.
std::vector<Json> extract_all(const Model& model, std::span<const std::string_view> texts,
                              const Schema& schema, float threshold, const Observer& observer);

/// Joins the results of a long text's windows.
Json merge_windows(const std::vector<Json>& results, const Schema& schema);

}  // namespace hushpage::gliner2
