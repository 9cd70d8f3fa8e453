#include "layout/layout.h"

#include <deque>
#include <limits>
#include <map>
#include <numeric>

#include "layout/columns.h"
#include "layout/composition.h"
#include "layout/drop_capitals.h"
#include "layout/figures.h"
#include "layout/margins.h"
#include "layout/tables.h"
#include "layout/turned_headings.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

void place(const Evidence& page, int number, std::vector<Block>& blocks) {
  for_each_block(blocks, [&](Block& block) {
    for (const std::size_t id : words_in(block)) {
      const Box& box = page.words[id].box;
      block.regions = {{number, block.regions.empty() ? box : box.joined(block.regions[0].box)}};
    }
    for (Region& region : block.regions) region.page = number;
  });
}

// Takes the words that are turned against the page, and reads each direction in its own frame.
std::vector<Block> take_turned(const Evidence& page, WordIds& words, const TypeStyle& body) {
  std::map<double, WordIds> by_angle;
  for (const std::size_t id :
       take_words(words, [&](std::size_t one) { return !page.is_level(page.words[one]); }))
    by_angle[std::round(angle_of(page.words[id].outline))].push_back(id);
  std::vector<Block> blocks;
  Evidence turned{.words = by_angle.empty() ? std::vector<PageWord>() : page.words};
  for (const auto& [angle, ids] : by_angle) {
    turned.frame.angle = angle;
    for (const std::size_t id : ids) turned.words[id].box = level_box_of(turned.words[id], angle);
    // A watermark or a stamp runs at a slant, and heads nothing.
    const bool is_slanted = std::abs(std::remainder(angle - page.frame.angle, 90)) >= 10;
    for (Block& block :
         read_columns(turned, fragments_of(turned, ids), {size_of(turned, ids), body.face})) {
      if (is_slanted && block.kind == BlockKind::heading) block.kind = BlockKind::text;
      blocks.push_back(std::move(block));
    }
  }
  return blocks;
}

// Gives each table and picture its caption, and a fragment to keep their place.
void set_among(const Evidence& page, std::vector<Block> blocks,
               std::deque<std::vector<Block>>& groups, Fragments& fragments, double em) {
  Fragments places;
  for (Block& block : blocks) {
    std::vector<Block>& group = groups.emplace_back();
    group.push_back(std::move(block));
    places.push_back({{}, group[0].regions[0].box, em, &group});
  }
  for (const bool is_first_choice : {true, false}) {
    for (Fragment& place : places) {
      std::vector<Block>& group = *place.blocks;
      // A picture's caption usually stands below it, and a table's above.
      const bool is_above = (group[0].kind == BlockKind::table) == is_first_choice;
      if (group.size() > 1 || !group[0].captions.empty()) continue;
      const Fragments lines = take_caption(page, place.box, is_above, places, fragments);
      if (lines.empty()) continue;
      place.box = place.box.joined(box_of(lines));
      // The writers put a block's own caption first, which must not change the order of words.
      (is_above || words_in(group[0]).empty() ? group[0].captions : group)
          .push_back(block_of(compose(page, lines), BlockKind::caption));
    }
  }
  std::ranges::move(places, std::back_inserter(fragments));
}

// Small print at the foot of a column that starts with a mark. It goes last, since the column's
// sentence goes on in the next.
void move_footnotes(const Evidence& page, const TypeStyle& body, std::vector<Block>& blocks) {
  const auto is_small = [&](const Block& block) {
    const Block& first = block.kind == BlockKind::list ? block.children[0] : block;
    return !first.words.empty() && size_of(page, words_in(first)) < 0.93 * body.size &&
           (block.kind == BlockKind::text || block.kind == BlockKind::list);
  };
  std::vector<Box> large;
  for (const Block& block : blocks) {
    if (!is_small(block)) large.push_back(extent_of(block).value_or(Box()));
  }
  std::vector<Block> notes;
  std::vector<Block> rest;
  for (Block& block : blocks) {
    const Box box = extent_of(block).value_or(Box());
    const bool is_at_foot = is_small(block) && box.top > page.frame.height / 2 &&
                            std::ranges::none_of(large, [&](const Box& other) {
                              return other.top > box.top && other.overlap_across(box) > 0;
                            });
    const bool is_marked =
        block.kind == BlockKind::list ||
        (is_at_foot && !has_letter(block.text.substr(0, code_point_at(block.text, 0).end)));
    if (!is_at_foot || (!is_marked && notes.empty())) {
      rest.push_back(std::move(block));
      continue;
    }
    if (block.kind == BlockKind::text && is_marked) block.kind = BlockKind::footnote;
    notes.push_back(std::move(block));
  }
  std::ranges::move(notes, std::back_inserter(rest));
  blocks = std::move(rest);
}

// The author's order is taken if every block with words is tagged, and no tag is cut in two.
void follow_tags(const Evidence& page, std::vector<Block>& blocks) {
  std::vector<std::pair<int, Block*>> order;
  for (Block& block : blocks) {
    const WordIds words = words_in(block.kind == BlockKind::list ? block.children[0] : block);
    const int tag = words.empty() && !order.empty() ? order.back().first
                    : words.empty()                 ? 0
                                                    : page.words[words.back()].tag;
    if (tag == kNoIndex) return;
    order.emplace_back(tag, &block);
  }
  std::ranges::stable_sort(order, {}, &std::pair<int, Block*>::first);
  // A slide's boxes are tagged in the order in which they were made.
  for (std::size_t i = 1; i < order.size(); ++i) {
    const Box before = extent_of(*order[i - 1].second).value_or(Box());
    const Box box = extent_of(*order[i].second).value_or(Box());
    if (box.bottom < before.top && box.overlap_across(before) > 0) return;
  }
  std::vector<Block> ordered;
  ordered.reserve(order.size());
  for (const auto& [tag, block] : order) ordered.push_back(std::move(*block));
  blocks = std::move(ordered);
}

WordIds all_words(const Evidence& page) {
  WordIds words(page.words.size());
  std::iota(words.begin(), words.end(), 0);
  return words;
}

std::vector<Block> arrange(const Evidence& page, WordIds words, int number, bool has_pictures) {
  const double em = words.empty() ? page.frame.height / 80 : size_of(page, words);
  const std::vector<Box> marks = chart_marks(page);
  std::vector<Block> finished = take_tagged_tables(page, words);
  std::ranges::move(take_ruled_tables(page, words, marks), std::back_inserter(finished));
  place(page, number, finished);
  const TypeStyle body = body_style(
      page, has_pictures && words.size() > finished.size() * 30 ? words : all_words(page));
  if (has_pictures)
    std::ranges::move(take_figures(page, marks, finished, words, std::max(em, body.size)),
                      std::back_inserter(finished));
  std::vector<Block> turned = take_turned(page, words, body);
  Margins margins = take_margins(page, words, body.size);
  Fragments fragments = phrases_of(page, words);
  std::deque<std::vector<Block>> groups;
  set_among(page, std::move(finished), groups, fragments, em);
  std::vector<Block> blocks = read_columns(page, std::move(fragments), body);
  for (std::vector<Block>* part : {&turned, &margins.before, &margins.after, &blocks})
    place(page, number, *part);
  move_footnotes(page, body, blocks);
  if (!page.tags.empty()) follow_tags(page, blocks);
  for (std::vector<Block>* part : {&blocks, &turned, &margins.after})
    std::ranges::move(*part, std::back_inserter(margins.before));
  return std::move(margins.before);
}

}  // namespace

std::vector<Block> lay_out(const Evidence& page, WordIds words, int number) {
  const std::optional<Evidence> raised = with_capitals_raised(page);
  return arrange(raised ? *raised : page, std::move(words), number, false);
}

std::vector<Block> lay_out_page(const Evidence& page, int number) {
  std::optional<Evidence> changed = with_capitals_raised(page);
  if (std::optional<Evidence> levelled = with_headings_levelled(changed ? *changed : page))
    changed = std::move(levelled);
  return arrange(changed ? *changed : page, all_words(page), number, true);
}

WordIds words_in(const Block& block) {
  WordIds words;
  for (const WordSpan& span : block.words) words.push_back(span.word);
  for (const Cell& cell : block.table.cells) {
    for (const WordSpan& span : cell.words) words.push_back(span.word);
  }
  return words;
}

std::optional<Box> extent_of(const Block& block) {
  std::optional<Box> extent;
  const std::span one(&block, 1);
  for_each_block(one, [&](const Block& part) {
    for (const Region& region : part.regions)
      extent = extent.value_or(region.box).joined(region.box);
  });
  return extent;
}

std::size_t insert_in_order(std::vector<Block>& blocks, Block block) {
  const Box box = extent_of(block).value_or(Box());
  constexpr double kFar = std::numeric_limits<double>::infinity();
  struct Neighbour {
    std::size_t index = 0;
    double distance = kFar;
  };
  Neighbour above;
  Neighbour below;
  std::size_t after_higher = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const std::optional<Box> other = extent_of(blocks[i]);
    if (!other) continue;
    const bool is_higher = other->centre().y <= box.centre().y;
    if (is_higher) after_higher = i + 1;
    if (other->overlap_across(box) <= 0 || blocks[i].is_furniture) continue;
    if (is_higher) {
      above = {i + 1, -other->overlap_down(box)};
      below = {};
    } else if (below.distance == kFar) {
      below = {i, -other->overlap_down(box)};
    }
  }
  const Neighbour& nearer = above.distance <= below.distance ? above : below;
  const std::size_t index = nearer.distance == kFar ? after_higher : nearer.index;
  blocks.insert(blocks.begin() + static_cast<std::ptrdiff_t>(index), std::move(block));
  return index;
}

}  // namespace hushpage::layout
