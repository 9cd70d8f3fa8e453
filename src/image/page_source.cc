#include "image/page_source.h"

#include "base/fail.h"
#include "base/limits.h"

namespace hushpage {

VectorPage PageSource::rebuild(int, const std::vector<Quad>&, double) {
  fail(ErrorCode::input, "it is an image");
}

CopiedPage PageSource::copy(int, bool) { fail(ErrorCode::input, "it is an image"); }

std::vector<StoredObject> PageSource::stored_objects(const std::vector<std::int64_t>&, bool) {
  fail(ErrorCode::input, "it is an image");
}

void check_page_count(long long pages) {
  if (pages <= 0) fail(ErrorCode::input, "it has no pages");
  if (pages > limits::kPages) {
    fail(ErrorCode::input, "it has more than the limit of ", limits::kPages, " pages");
  }
}

}  // namespace hushpage
