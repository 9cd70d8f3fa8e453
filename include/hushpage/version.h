#pragma once

namespace hushpage {

/// Such as "0.1.0".
const char* version();

}  // namespace hushpage
