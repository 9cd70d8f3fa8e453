#include "sources/html/style.h"

#include <re2/re2.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "sources/tables/key_path.h"
#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr std::string_view kWords =
    " none auto normal inherit transparent bold bolder lighter italic oblique small-caps underline"
    " line-through overline left right center justify top bottom middle baseline super sub both"
    " ltr rtl uppercase lowercase capitalize nowrap pre pre-wrap pre-line block inline inline-block"
    " flex table table-cell table-row list-item solid dashed dotted double collapse separate thin"
    " medium thick small smaller x-small xx-small large larger x-large xx-large disc circle square"
    " decimal lower-alpha upper-alpha lower-roman upper-roman rgb rgba hsl hsla windowtext black"
    " white gray grey silver red maroon orange yellow olive lime green teal aqua cyan blue navy"
    " purple fuchsia magenta pink brown gold lightgray lightgrey darkgray darkblue darkred "
    "darkgreen"
    " lightblue serif sans-serif monospace system-ui arial helvetica neue calibri cambria aptos"
    " verdana tahoma georgia garamond times new roman courier consolas segoe ui roboto trebuchet "
    "ms ";

bool is_allowed(const std::string& value) {
  static const RE2 kNumber(R"(#[0-9a-f]{3,8}|-?\d{0,4}\.?\d{1,6}(?:px|pt|r?em|ex|cm|mm|in|%)?)");
  constexpr std::size_t kLongest = 200;
  for (std::size_t at = 0, end = 0; at < value.size(); at = end + 1) {
    end = std::min(value.find_first_of(" ,'/()", at), value.size());
    const std::string word = value.substr(at, end - at);
    if (!word.empty() && !is_one_of(word, kWords) && !RE2::FullMatch(word, kNumber)) return false;
  }
  return !value.empty() && value.size() <= kLongest;
}

}  // namespace

std::string value_of(const Declarations& declarations, std::string_view property) {
  const auto found = declarations.find(property);
  return found == declarations.end() ? "" : found->second;
}

void add_declarations(std::string_view style, Declarations& declarations) {
  static const RE2 kRemark(R"((?s)/\*.*?(?:\*/|\z)|!\s*important)");
  if (style.empty()) return;
  std::string text = lower_case(style);
  RE2::GlobalReplace(&text, kRemark, "");
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find(';', at), text.size());
    const std::string_view item = Range{at, end}.in(text);
    if (const std::size_t colon = item.find(':'); colon != std::string_view::npos)
      declarations[std::string(trim(item.substr(0, colon)))] = trim(item.substr(colon + 1));
  }
}

bool hides(const Declarations& declarations) {
  static const RE2 kZero(R"(0*\.?0+[a-z%]*)");
  static const RE2 kFarOff(R"(-\d{4,}.*|-999.*)");
  if (declarations.empty()) return false;
  const auto is = [&](std::string_view property, const RE2& shape) {
    return RE2::FullMatch(value_of(declarations, property), shape);
  };
  const bool is_flat = is("height", kZero) || is("max-height", kZero) || is("width", kZero);
  return value_of(declarations, "display") == "none" || is("opacity", kZero) ||
         (is_flat && value_of(declarations, "overflow") == "hidden") || is("left", kFarOff) ||
         is("top", kFarOff) || is("text-indent", kFarOff);
}

std::string write_allowed(const Declarations& declarations) {
  static const RE2 kProperty(
      "color|background(-color)?|font(-(family|size|style|weight|variant))?|line-height|direction|"
      "text-(align|decoration|indent|transform)|vertical-align|white-space|list-style-type|float|"
      "clear|display|(max-|min-)?(width|height)|(margin|padding)(-(left|right|top|bottom))?|"
      "border(-(left|right|top|bottom))?(-(color|style|width|collapse|spacing|radius))?");
  std::string style;
  for (const auto& [property, value] : declarations) {
    const std::string quoted = replace_all(value, "\"", "'");
    if (RE2::FullMatch(property, kProperty) && is_allowed(quoted))
      style.append(style.empty() ? "" : ";").append(property).append(":").append(quoted);
  }
  return style;
}

}  // namespace hushpage::sources
