#pragma once

// Version 2 of the findings file, for every input that is not a PDF or an image. docs/review.md
// describes it.

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pii/phrase_set.h"
#include "sources/registry.h"

namespace hushpage::sources {

inline constexpr std::size_t kReviewVersion = 2;

/// What a reviewer has left in a findings file.
struct Review {
  /// The version 1 findings of a nested PDF or picture. They last as long as the review.
  std::string_view take_pages_of(const Input& input);

  /// By the number of their part among those that are on no page.
  std::map<std::size_t, Decision> decisions;
  std::vector<std::pair<std::string, pii::TypeId>> terms;

  std::vector<Withheld> withheld;

  struct Pages {
    std::string json;
    bool is_taken = false;
  };
  std::multimap<std::string, Pages> pages;  ///< By the SHA-256 of their file.
};

/// A mistake is a usage error that names its key.
std::shared_ptr<Review> read_review(const File& file, const Context& context);

}  // namespace hushpage::sources
