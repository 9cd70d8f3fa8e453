#pragma once

#include <memory>

#include "sources/review/review.h"

namespace hushpage::sources {

/// A source whose parts come with a reviewer's decisions. Without a review, it is `source`.
std::unique_ptr<Source> with_review(std::unique_ptr<Source> source, std::shared_ptr<Review> review);

}  // namespace hushpage::sources
