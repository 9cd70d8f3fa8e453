#include "sources/office/word/numbering.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

const Element& at_level(const Element& holder, std::string_view name, std::size_t level) {
  const auto found = std::ranges::find_if(holder.children, [&](const Element& child) {
    return child.name == name && child.number("w:ilvl") == static_cast<double>(level);
  });
  return found == holder.children.end() ? holder.child("") : *found;
}

std::string roman(long number) {
  constexpr std::pair<long, const char*> kNumerals[] = {
      {1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"}, {90, "XC"}, {50, "L"},
      {40, "XL"},  {10, "X"},   {9, "IX"},  {5, "V"},    {4, "IV"},  {1, "I"}};
  std::string text;
  for (const auto& [value, numeral] : kNumerals) {
    for (; number >= value; number -= value) text += numeral;
  }
  return text;
}

std::string spelled(long number, const std::string& format) {
  constexpr long kLargest = 4000;
  std::string text = concat(format == "decimalZero" && number < 10 ? "0" : "", number);
  if (number < 1 || number >= kLargest) return text;
  if (format.ends_with("Roman")) text = roman(number);
  if (format.ends_with("Letter"))
    text.assign((number - 1) / 26 + 1, static_cast<char>('A' + (number - 1) % 26));
  return format.starts_with("lower") ? lower_case(text) : text;
}

}  // namespace

Numbering::Numbering(Element part, const WordStyles& styles) : styles_(styles) {
  for (Element& child : part.children) {
    const std::string id = child[child.name == "w:num" ? "w:numId" : "w:abstractNumId"];
    (child.name == "w:num" ? lists_ : definitions_)[id] = std::move(child);
  }
}

const Element& Numbering::definition_of(const Element& list) const {
  const auto own = definitions_.find(list.child("w:abstractNumId")["w:val"]);
  if (own == definitions_.end()) return list.child("");
  const Element& link = own->second.child("w:numStyleLink");
  if (!link) return own->second;
  for (const auto& [id, other] : definitions_) {
    if (other.child("w:styleLink")["w:val"] == link["w:val"]) return other;
  }
  return own->second;
}

std::optional<Numbering::Item> Numbering::next(const Element& paragraph) {
  std::vector<const Element*> holders = styles_.styles_of(paragraph);
  holders.insert(holders.begin(), &paragraph);
  const auto setting = [&](const char* name) -> const Element& {
    for (const Element* holder : holders) {
      if (const Element& found = holder->child("w:pPr").child("w:numPr").child(name)) return found;
    }
    return paragraph.child("");
  };
  const auto list = lists_.find(setting("w:numId")["w:val"]);
  if (list == lists_.end() || list->first.empty()) return std::nullopt;
  const auto level = static_cast<std::size_t>(
      std::clamp<double>(setting("w:ilvl").number("w:val"), 0, kLevels - 1));
  const Element& definition = definition_of(list->second);
  const auto format_at = [&](std::size_t depth) -> const Element& {
    const Element& own = at_level(list->second, "w:lvlOverride", depth).child("w:lvl");
    return own ? own : at_level(definition, "w:lvl", depth);
  };
  const auto start_at = [&](std::size_t depth) {
    return std::lround(format_at(depth).child("w:start").number("w:val"));
  };

  Counts& counts = counts_[&definition];
  const Element& restart = at_level(list->second, "w:lvlOverride", level).child("w:startOverride");
  counts[level] = counts[level] ? *counts[level] + 1 : start_at(level);
  if (restart && begun_.emplace(list->first, level).second)
    counts[level] = std::lround(restart.number("w:val"));
  std::ranges::fill(std::span(counts).subspan(level + 1), std::nullopt);

  const Element& format = format_at(level);
  if (!format || format.child("w:numFmt")["w:val"] == "bullet") return Item{level};
  std::string marker = format.child("w:lvlText")["w:val"];
  for (std::size_t depth = 0; depth <= level; ++depth) {
    const std::string numerals =
        format.child("w:isLgl") ? "" : format_at(depth).child("w:numFmt")["w:val"];
    counts[depth] = counts[depth].value_or(start_at(depth));
    marker = replace_all(marker, concat('%', depth + 1),
                         numerals == "none" ? "" : spelled(counts[depth].value_or(0), numerals));
  }
  if (trim(marker).empty()) return std::nullopt;
  return Item{level, std::string(trim(marker))};
}

}  // namespace hushpage::office
