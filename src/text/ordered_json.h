#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace hushpage {

/// Parses JSON with comments. The library's own builders take quadratic time: on an object's keys,
/// and on a list of objects if they are to limit the depth. The objects in the top-level list
/// `streamed` go to `take`, and are not kept. Throws a usage error.
nlohmann::ordered_json parse_ordered_json(
    std::string_view json, std::string_view streamed = "",
    const std::function<void(nlohmann::ordered_json)>& take = {});

}  // namespace hushpage
