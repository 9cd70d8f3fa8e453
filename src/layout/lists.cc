#include "layout/lists.h"

#include "layout/wording.h"

namespace hushpage::layout {

void ListBuilder::add(Block block, double indent) {
  constexpr double kLeastStep = 0.8;
  constexpr std::size_t kDeepest = 8;
  if (block.kind != BlockKind::list_item) {
    indents_.clear();
    return blocks_.push_back(std::move(block));
  }
  while (indents_.size() > 1 && indent < indents_.back() - kLeastStep) indents_.pop_back();
  const bool opens =
      indents_.empty() || (indent > indents_.back() + kLeastStep && indents_.size() < kDeepest);
  if (opens) indents_.push_back(indent);
  indents_.back() = std::min(indents_.back(), indent);
  std::vector<Block>* siblings = &blocks_;  // Of the list that takes it.
  for (std::size_t depth = 1; depth < indents_.size(); ++depth)
    siblings = &siblings->back().children.back().children;
  if (opens)
    siblings->push_back({.kind = BlockKind::list, .is_right_to_left = block.is_right_to_left});
  siblings->back().children.push_back(std::move(block));
}

std::vector<Block> with_check_boxes(const Evidence& page, Block block) {
  const auto state_of = [&](const WordSpan& span) {
    return state_of_box(page.words[span.word].text);
  };
  const auto is_box = [&](const WordSpan& span) { return state_of(span).has_value(); };
  const std::vector<WordSpan>& spans = block.words;
  // After its label, as in "Yes ☐ No ☒", a box stays a character.
  if (std::ranges::none_of(spans, is_box) || is_box(spans.back()) ||
      std::ranges::adjacent_find(spans, [&](const WordSpan& a, const WordSpan& b) {
        return is_box(a) && is_box(b);
      }) != spans.end())
    return {std::move(block)};
  std::vector<Block> blocks;
  for (auto first = spans.begin(); first != spans.end();) {
    const auto end = std::find_if(first + 1, spans.end(), is_box);
    Block& part = blocks.emplace_back(Block{.is_right_to_left = block.is_right_to_left});
    if (const std::optional<bool> state = state_of(*first)) {
      part.kind = *state ? BlockKind::checkbox_selected : BlockKind::checkbox_unselected;
      part.words.push_back({{}, first++->word});
    }
    const Range place{first->place.begin, (end - 1)->place.end};
    part.text = place.in(block.text);
    for (; first != end; ++first)
      part.words.push_back(
          {{first->place.begin - place.begin, first->place.end - place.begin}, first->word});
  }
  return blocks;
}

}  // namespace hushpage::layout
