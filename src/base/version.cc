#include "hushpage/version.h"

namespace hushpage {

const char* version() { return HUSHPAGE_VERSION; }

}  // namespace hushpage
