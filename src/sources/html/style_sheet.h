#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sources/html/style.h"

namespace hushpage::sources {

/// What selectors know an element by: its tag, "#id" and each ".class", in lower case.
using ElementNames = std::vector<std::string>;

ElementNames names_of_element(const std::string& tag, std::string_view classes,
                              std::string_view id);

/// The rules of a page's style sheets that choose by tags, classes, ids and ancestors.
class StyleSheet {
 public:
  void add(std::string_view css);
  /// For the last of a line of elements, each within the one before.
  Declarations declarations_for(std::span<const ElementNames> line) const;
  /// Whether a rule that sets a colour was passed over, such as one within @media.
  bool has_unknown_colours() const { return has_unknown_colours_; }

 private:
  struct Step {
    ElementNames names;
    bool is_child = false;  // Of the step before, and not just within it.
  };
  struct Rule {
    std::vector<Step> steps;
    std::pair<std::size_t, std::size_t> rank;  // Its specificity, and its place.
    std::shared_ptr<const Declarations> declarations;
  };

  bool add_rule(std::string_view selector, const std::shared_ptr<const Declarations>& declarations);
  static bool matches(std::span<const Step> steps, std::span<const ElementNames> line);

  std::map<std::string, std::vector<Rule>> rules_;  // By the last name of the last step.
  std::size_t count_ = 0;
  bool has_unknown_colours_ = false;
};

}  // namespace hushpage::sources
