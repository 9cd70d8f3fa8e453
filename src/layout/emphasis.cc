#include "layout/emphasis.h"

#include "formats/prose.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

using evidence::Emphasis;

struct Part {
  Range place;
  Emphasis emphasis;
};

// Markdown cannot stress a part of a word, and a lone italic letter is a variable.
Emphasis stress_of(const PageWord& word) {
  Emphasis stress{.is_bold = true, .is_italic = true};
  std::size_t letters = 0;
  for (std::size_t i = 0, begin = 0; i < word.runs.size(); begin = word.runs[i++].end) {
    const std::string skeleton = skeleton_of(Range{begin, word.runs[i].end}.in(word.text));
    letters += skeleton.size();
    stress.is_bold &= skeleton.empty() || word.runs[i].emphasis.is_bold;
    stress.is_italic &= skeleton.empty() || word.runs[i].emphasis.is_italic;
  }
  if (letters == 0) stress = {word.runs[0].emphasis.is_bold, word.runs[0].emphasis.is_italic};
  return stress;
}

// They cover the whole text.
std::vector<Part> parts_of(const Evidence& page, const std::string& text,
                           const std::vector<WordSpan>& spans, bool keeps_stress) {
  std::vector<Part> parts{{}};
  const auto extend = [&](std::size_t begin, std::size_t end, Emphasis emphasis) {
    // What lies between two words has a style only if both have the same.
    if (emphasis == parts.back().emphasis &&
        trim(Range{parts.back().place.end, begin}.in(text)).empty()) {
      parts.back().place.end = end;
      return;
    }
    if (parts.back().emphasis != Emphasis()) parts.push_back({{parts.back().place.end}});
    parts.back().place.end = emphasis == Emphasis() ? end : begin;
    if (emphasis != Emphasis()) parts.push_back({{begin, end}, emphasis});
  };
  for (const auto& [place, id] : spans) {
    const PageWord& word = page.words[id];
    if (word.runs.empty() || place.size() == 0 || place.begin < parts.back().place.end ||
        !word.text.starts_with(place.in(text)))
      continue;
    const Emphasis stress = keeps_stress ? stress_of(word) : Emphasis();
    std::size_t begin = place.begin;
    for (auto [end, emphasis] : word.runs) {
      emphasis.is_bold &= stress.is_bold;
      emphasis.is_italic &= stress.is_italic;
      end = std::min(place.begin + end, place.end);
      if (begin < end) extend(begin, end, emphasis);
      begin = end;
    }
  }
  extend(text.size(), text.size(), {});
  std::erase_if(parts, [](const Part& part) { return part.place.size() == 0; });
  return parts;
}

Style style_of(const Evidence& page, const Emphasis& emphasis, std::string_view text) {
  const bool is_slight = count_code_points(skeleton_of(text)) < 2;
  Style style{emphasis.is_bold && !is_slight, emphasis.is_italic && !is_slight, false,
              emphasis.is_struck};
  if (emphasis.link == kNoIndex) return style;
  // An address that is printed in full need not be given twice.
  const std::string& address = page.links[emphasis.link];
  if (text.find("://") == std::string_view::npos ||
      !skeleton_of(text).starts_with(skeleton_of(address)))
    style.link = address;
  return style;
}

std::vector<Block> styled_parts(const Evidence& page, const Block& block) {
  const bool keeps_stress = block.kind == BlockKind::text || block.kind == BlockKind::list_item;
  std::vector<Block> parts;
  for (const auto& [place, emphasis] : parts_of(page, block.text, block.words, keeps_stress)) {
    const Style style = style_of(page, emphasis, place.in(block.text));
    if (parts.empty() || parts.back().style != style)
      parts.push_back({.regions = block.regions, .style = style});
    parts.back().text += place.in(block.text);
  }
  return parts;
}

// For where no style can be had.
std::string with_strikes_told(const std::vector<Block>& parts) {
  std::string text;
  for (const Block& part : parts) text += plain_text_of(part);
  return text;
}

void apply(const Evidence& page, Block& block) {
  for (Cell& cell : block.table.cells) {
    cell.text = with_strikes_told(
        styled_parts(page, {.kind = BlockKind::table, .text = cell.text, .words = cell.words}));
    cell.words = std::vector<WordSpan>();
  }
  if (block.kind == BlockKind::formula || block.kind == BlockKind::code ||
      block.doubt == Doubt::formula)
    block.words.clear();
  std::vector<Block> parts = block.words.empty() ? std::vector<Block>() : styled_parts(page, block);
  block.words = std::vector<WordSpan>();
  if (parts.size() == 1 && block.kind != BlockKind::picture) {
    block.style = parts[0].style;
  } else if (parts.size() > 1 && block.kind == BlockKind::text && block.children.empty()) {
    block.kind = BlockKind::inline_run;
    block.text.clear();
    block.children = std::move(parts);
  } else if (parts.size() > 1 && block.kind == BlockKind::list_item) {
    block.text.clear();
    block.children.insert(block.children.begin(),
                          {.kind = BlockKind::inline_run, .children = std::move(parts)});
  } else if (!parts.empty()) {
    block.text = with_strikes_told(parts);
  }
}

}  // namespace

void apply_emphasis(const Evidence& page, std::vector<Block>& blocks) {
  for_each_block(blocks, [&](Block& block) { apply(page, block); });
}

}  // namespace hushpage::layout
