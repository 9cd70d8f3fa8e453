#include "image/page_source.h"

#include "base/fail.h"
#include "base/limits.h"

namespace hushpage {

void check_page_count(long long pages) {
  if (pages <= 0) fail(ErrorCode::input, "it has no pages");
  if (pages > limits::kPages) {
    fail(ErrorCode::input, "it has more than the limit of ", limits::kPages, " pages");
  }
}

}  // namespace hushpage
