#pragma once

#include "base/bytes.h"
#include "hushpage/progress.h"
#include "pii/policy.h"
#include "sources/pages/bars.h"
#include "sources/verify.h"

namespace hushpage::pages {

/// Verifies the results of one PDF or image.
class PageVerifier {
 public:
  PageVerifier(const pii::Policy& policy, int threads, const Observer& observer)
      : policy_(policy), threads_(threads), observer_(observer) {}

  /// Once for each page, in order. `rejected` are the findings that a reviewer has kept.
  void expect(const PageRecord& record, std::span<const Removal> removals, const Cover& cover,
              std::span<const Finding> rejected, bool is_rebuilt);

  /// Tries a file of the one expected page. Gives what is wrong with it, such as "has text under a
  /// bar", or nothing.
  std::string fault_of(const Bytes& saved, PageSource& input, double dpi) const;
  /// Opens a redacted PDF or image afresh, and compares it with the input.
  void verify_pages(const Bytes& saved, const Bytes& input, const std::string& password,
                    double dpi) const;
  /// Of a result in a text format.
  void verify_document(std::string_view saved) const;

 private:
  struct ExpectedPage {
    int number = 0;
    bool is_rebuilt = false, has_hidden_text = false;
    double width = 0, height = 0;  // 0 for a page that could not be drawn.
    std::vector<Bar> bars;
    std::vector<PlacedWord> removed_words;
    std::string
        kept_words;  // With a space after each, and "| " for a cell's edge or a removed word.
    std::string other_words;  // Those too that went because a bar touches them.
    std::string excused;      // What a reviewer has kept, and what masks leave.
  };

  void verify_page(PageSource& saved, PageSource& input, int index, double dpi) const;
  std::multiset<std::string> values_in(std::string_view text) const;

  const pii::Policy& policy_;
  int threads_;
  const Observer& observer_;
  std::vector<ExpectedPage> pages_;
  sources::RemovedValues values_;
};

}  // namespace hushpage::pages
