#include "sources/html/style.h"

#include <re2/re2.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

template <typename Use>
void for_each_item(std::string_view list, const char* separators, const Use& use) {
  for (std::size_t at = 0, end = 0; at < list.size(); at = end + 1) {
    end = std::min(list.find_first_of(separators, at), list.size());
    if (const std::string_view item = trim(Range{at, end}.in(list)); !item.empty()) use(item);
  }
}

std::string without_comments(std::string_view css) {
  static const RE2 kComment(R"((?s)/\*.*?(?:\*/|\z)|<!--|-->|!\s*important)");
  std::string text = lower_case(css);
  RE2::GlobalReplace(&text, kComment, "");
  return text;
}

}  // namespace

void add_declarations(std::string_view style, Declarations& declarations) {
  for_each_item(without_comments(style), ";", [&](std::string_view item) {
    if (const std::size_t colon = item.find(':'); colon != std::string_view::npos)
      declarations[std::string(trim(item.substr(0, colon)))] = trim(item.substr(colon + 1));
  });
}

// What stands within @media holds only for some screens, and is passed over.
void StyleSheet::add(std::string_view css) {
  const std::string text = without_comments(css);
  std::size_t start = 0;
  std::size_t open = 0;
  for (std::size_t at = 0, depth = 0; at < text.size(); ++at) {
    if (text[at] == ';' && depth == 0) start = at + 1;
    if (text[at] == '{' && depth++ == 0) open = at;
    if (text[at] != '}' || depth == 0 || --depth > 0) continue;
    Declarations own;
    add_declarations(Range{open + 1, at}.in(text), own);
    constexpr std::size_t kMostInRule = 64;
    for_each_item(Range{start, open}.in(text), ",", [&](std::string_view selector) {
      Declarations& rule = rules_[std::string(selector)];
      for (auto one = own.begin(); one != own.end() && rule.size() < kMostInRule; ++one)
        rule[one->first] = one->second;
    });
    start = at + 1;
  }
}

Declarations StyleSheet::declarations_for(const std::string& tag, std::string_view classes,
                                          std::string_view id) const {
  Declarations declarations;
  const auto apply = [&](const std::string& selector) {
    const auto rule = rules_.find(selector);
    if (rule == rules_.end()) return;
    for (const auto& [property, value] : rule->second) declarations[property] = value;
  };
  if (rules_.empty()) return declarations;
  apply(tag);
  for (const std::string& prefix : {std::string(), tag}) {
    for_each_item(classes, " \t\r\n",
                  [&](std::string_view name) { apply(prefix + "." + lower_case(name)); });
  }
  for (const std::string& prefix : {std::string(), tag}) apply(prefix + "#" + lower_case(id));
  return declarations;
}

bool hides(const Declarations& declarations) {
  static const RE2 kZero(R"(0*\.?0+[a-z%]*)");
  static const RE2 kFarOff(R"(-\d{4,}.*|-999.*)");
  const auto value = [&](std::string_view property) {
    const auto found = declarations.find(property);
    return found == declarations.end() ? std::string() : found->second;
  };
  const auto is = [&](std::string_view property, const RE2& shape) {
    return RE2::FullMatch(value(property), shape);
  };
  const bool is_flat = is("height", kZero) || is("max-height", kZero) || is("width", kZero);
  return value("display") == "none" || value("visibility") == "hidden" ||
         value("visibility") == "collapse" || is("opacity", kZero) ||
         (is_flat && value("overflow") == "hidden") || is("left", kFarOff) || is("top", kFarOff) ||
         is("text-indent", kFarOff);
}

std::string write_allowed(const Declarations& declarations) {
  static const RE2 kProperty(
      "color|background(-color)?|font(-(family|size|style|weight|variant))?|line-height|direction|"
      "text-(align|decoration|indent|transform)|vertical-align|white-space|list-style-type|float|"
      "clear|display|(max-|min-)?(width|height)|(margin|padding)(-(left|right|top|bottom))?|"
      "border(-(left|right|top|bottom))?(-(color|style|width|collapse|spacing|radius))?");
  static const RE2 kValue(R"((?:[a-z0-9#%.,/' -]|(?:rgba?|hsla?)\([0-9.,% ]*\)){1,200})");
  std::string style;
  for (const auto& [property, value] : declarations) {
    const std::string quoted = replace_all(value, "\"", "'");
    if (RE2::FullMatch(property, kProperty) && RE2::FullMatch(quoted, kValue))
      style.append(style.empty() ? "" : ";").append(property).append(":").append(quoted);
  }
  return style;
}

}  // namespace hushpage::sources
