#pragma once

#include <cstdint>

namespace hushpage {

using TokenId = std::int32_t;

}  // namespace hushpage
