#pragma once

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// Such as "0.1.0".
const char* version();

}  // namespace hushpage
