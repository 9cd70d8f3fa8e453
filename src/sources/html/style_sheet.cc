#include "sources/html/style_sheet.h"

#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage::sources {

ElementNames names_of_element(const std::string& tag, std::string_view classes,
                              std::string_view id) {
  constexpr std::size_t kMostNames = 32;
  ElementNames names = {"*", tag, "#" + lower_case(id)};
  for (std::size_t at = 0, end = 0; at < classes.size() && names.size() < kMostNames;
       at = end + 1) {
    end = std::min(classes.find_first_of(" \t\r\n", at), classes.size());
    if (end > at) names.push_back("." + lower_case(Range{at, end}.in(classes)));
  }
  return names;
}

bool StyleSheet::add_rule(std::string_view selector,
                          const std::shared_ptr<const Declarations>& declarations) {
  static const RE2 kName(R"((\s*>?\s*)([.#]?[\w-]+|\*))");
  constexpr std::size_t kMostSteps = 8;
  constexpr std::size_t kMostForOneName = 64;
  Rule rule{{}, {0, ++count_}, declarations};
  re2::StringPiece rest(selector.data(), selector.size());
  for (std::string gap, name; RE2::Consume(&rest, kName, &gap, &name);) {
    if (!gap.empty() || rule.steps.empty())
      rule.steps.push_back({{}, gap.find('>') != std::string::npos});
    rule.steps.back().names.push_back(name);
    rule.rank.first += name[0] == '#' ? 10'000 : name[0] == '.' ? 100 : 1;
  }
  if (!rest.empty() || rule.steps.empty() || rule.steps.size() > kMostSteps) return false;
  std::vector<Rule>& alike = rules_[rule.steps.back().names.back()];
  if (alike.size() == kMostForOneName) return false;
  alike.push_back(std::move(rule));
  return true;
}

void StyleSheet::add(std::string_view css) {
  static const RE2 kComment(R"((?s)/\*.*?(?:\*/|\z)|<!--|-->)");
  constexpr std::size_t kLongestRule = 4096;
  std::string text = lower_case(css);
  RE2::GlobalReplace(&text, kComment, "");
  std::size_t start = 0;
  std::size_t open = 0;
  for (std::size_t at = 0, depth = 0; at < text.size(); ++at) {
    if (text[at] == ';' && depth == 0) start = at + 1;
    if (text[at] == '{' && depth++ == 0) open = at;
    if (text[at] != '}' || depth == 0) continue;
    if (--depth > 0) continue;
    const std::string_view body = Range{open + 1, at}.in(text).substr(0, kLongestRule);
    const auto own = std::make_shared<Declarations>();
    add_declarations(body, *own);
    for (std::size_t end = 0; start < open; start = end + 1) {
      end = start + std::min(Range{start, open}.in(text).find(','), open - start);
      const std::string_view selector = trim(Range{start, end}.in(text));
      const bool is_of_links = selector.starts_with("a:");
      if (!add_rule(selector, own) && !is_of_links &&
          (body.find("color") != std::string_view::npos ||
           body.find("background") != std::string_view::npos))
        has_unknown_colours_ = true;
    }
    start = at + 1;
  }
}

// Each step takes the nearest ancestor that fits it.
bool StyleSheet::matches(std::span<const Step> steps, std::span<const ElementNames> line) {
  bool must_be_next = true;
  for (const Step& step : steps | std::views::reverse) {
    const auto fits = [&] {
      return std::ranges::all_of(step.names, [&](const std::string& name) {
        return std::ranges::count(line.back(), name) > 0;
      });
    };
    for (; !line.empty() && !fits(); line = line.first(line.size() - 1)) {
      if (must_be_next) return false;
    }
    if (line.empty()) return false;
    line = line.first(line.size() - 1);
    must_be_next = step.is_child;
  }
  return true;
}

Declarations StyleSheet::declarations_for(std::span<const ElementNames> line) const {
  std::vector<const Rule*> chosen;
  for (const std::string& name : line.back()) {
    const auto alike = rules_.find(name);
    if (alike == rules_.end()) continue;
    for (const Rule& rule : alike->second) {
      if (matches(rule.steps, line)) chosen.push_back(&rule);
    }
  }
  std::ranges::sort(chosen, {}, &Rule::rank);
  Declarations declarations;
  for (const Rule* rule : chosen) {
    for (const auto& [property, value] : *rule->declarations) declarations[property] = value;
  }
  return declarations;
}

}  // namespace hushpage::sources
