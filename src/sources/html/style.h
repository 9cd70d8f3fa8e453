#pragma once

// As much of CSS as tells what is hidden, and how the rest looks.

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace hushpage::sources {

/// Properties and their values, in lower case.
using Declarations = std::map<std::string, std::string, std::less<>>;

void add_declarations(std::string_view style, Declarations& declarations);

/// The rules of a page's style sheets that name one tag, class or id.
class StyleSheet {
 public:
  void add(std::string_view css);
  Declarations declarations_for(const std::string& tag, std::string_view classes,
                                std::string_view id) const;

 private:
  std::map<std::string, Declarations, std::less<>> rules_;  // By selector.
};

bool hides(const Declarations& declarations);

/// For a `style` attribute: only what sets the look of text and boxes, and loads nothing.
std::string write_allowed(const Declarations& declarations);

}  // namespace hushpage::sources
