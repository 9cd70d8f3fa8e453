#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generate/repetition.h"

namespace hushpage::granite_docling {

/// Notices that DocTags have begun to loop. Real pages repeat too (equal rows, dot leaders, the
/// labels of a form), so repetition counts only when the page could not hold it.
class DocTagsLoopGuard {
 public:
  /// Takes each token's bytes, which must outlive the guard. Once the tokens loop, returns how many
  /// of them come before the repeats.
  std::optional<std::size_t> push(std::string_view piece);

 private:
  using Box = std::array<int, 4>;  // Left, top, right, bottom, from 0 to 500.
  struct Element {
    Box box;
    std::size_t end_token;
  };

  std::optional<std::size_t> check_tokens() const;
  std::optional<std::size_t> close_element(std::size_t size);
  bool overflows_table(bool by_rows) const;

  Repetition<std::string_view> tokens_{512};
  Repetition<std::string> texts_{32};  // Of the elements, without their boxes.
  std::vector<Element> elements_;
  std::string open_element_;
  std::size_t rows_ = 0;
  std::size_t cells_in_row_ = 0;
};

}  // namespace hushpage::granite_docling
