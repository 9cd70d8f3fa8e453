#include "layout/layout.h"

#include <limits>
#include <map>
#include <numeric>

#include "layout/columns.h"
#include "layout/margins.h"
#include "layout/tables.h"

namespace hushpage::layout {
namespace {

void place(const Evidence& page, int number, std::vector<Block>& blocks) {
  for_each_block(blocks, [&](Block& block) {
    const auto cover = [&](const std::vector<WordSpan>& spans) {
      for (const WordSpan& span : spans) {
        const Box& box = page.words[span.word].box;
        block.regions = {{number, block.regions.empty() ? box : box.joined(block.regions[0].box)}};
      }
    };
    cover(block.words);
    for (const Cell& cell : block.table.cells) cover(cell.words);
  });
}

// Takes the words that are turned against the page, and reads each direction in its own frame.
std::vector<Block> take_turned(const Evidence& page, WordIds& words) {
  std::map<double, WordIds> by_angle;
  std::erase_if(words, [&](std::size_t id) {
    if (page.is_level(page.words[id])) return false;
    by_angle[std::round(angle_of(page.words[id].outline))].push_back(id);
    return true;
  });
  std::vector<Block> blocks;
  Evidence turned{.words = by_angle.empty() ? std::vector<PageWord>() : page.words};
  for (const auto& [angle, ids] : by_angle) {
    for (const std::size_t id : ids) turned.words[id].box = level_box_of(turned.words[id], angle);
    std::ranges::move(read_columns(turned, fragments_of(turned, ids), size_of(turned, ids)),
                      std::back_inserter(blocks));
  }
  return blocks;
}

WordIds all_words(const Evidence& page) {
  WordIds words(page.words.size());
  std::iota(words.begin(), words.end(), 0);
  return words;
}

}  // namespace

std::vector<Block> lay_out(const Evidence& page, WordIds words, int number) {
  std::vector<Block> turned = take_turned(page, words);
  Margins margins = take_margins(page, words);
  std::vector<Block> tables = take_ruled_tables(page, words);
  std::vector<Block> body =
      read_columns(page, fragments_of(page, words), size_of(page, all_words(page)));
  for (std::vector<Block>* part : {&turned, &margins.before, &margins.after, &tables, &body})
    place(page, number, *part);
  for (Block& table : tables) insert_in_order(body, std::move(table));
  for (std::vector<Block>* part : {&body, &turned, &margins.after})
    std::ranges::move(*part, std::back_inserter(margins.before));
  return std::move(margins.before);
}

std::vector<Block> lay_out_page(const Evidence& page, int number) {
  const WordIds words = all_words(page);
  std::vector<Block> blocks = lay_out(page, words, number);
  const double smallest = 4 * size_of(page, words);
  for (const evidence::Blot& blot : page.unread) {
    const auto frames_table = [&](const Block& block) {
      return block.kind == BlockKind::table &&
             block.regions[0].box.shared_area(blot.box) > blot.box.area() / 2;
    };
    if (blot.kind == evidence::Blot::Kind::picture &&
        std::min(blot.box.width(), blot.box.height()) > smallest &&
        std::ranges::none_of(blocks, frames_table))
      insert_in_order(blocks, {.kind = BlockKind::picture, .regions = {{number, blot.box}}});
  }
  return blocks;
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
