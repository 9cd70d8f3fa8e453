#include "sources/pages/anchors.h"

#include <gmock/gmock.h>

#include "sources/pages/kept_text.h"

namespace hushpage::pages {
namespace {

using testing::HasSubstr;

// Of a model's reading "Ask Quill today", the page confirms the words that are given.
Box bar_over_unconfirmed_name(const std::vector<std::pair<Range, Box>>& confirmed) {
  evidence::Evidence evidence{200, 100, {200, 100, 0}};
  Block block{.text = "Ask Quill today", .regions = {{1, {10, 10, 190, 90}}}};
  for (const auto& [place, box] : confirmed) {
    block.words.push_back({place, evidence.words.size()});
    evidence.words.push_back({std::string(place.in(block.text)), corners_of(box), box, 10});
  }
  const PageRecord record = anchor_page({{1}, 200, 100, {block}}, evidence);
  const Finding finding{.words = {record.page.blocks[0].words[1].word}};
  const std::vector<Removal> removals = {{&finding, "[GONE]"}};
  const Cover cover = cover_of(record, removals);
  EXPECT_THAT(clean_page(record, cover, removals).blocks[0].text, testing::Not(HasSubstr("Quill")));
  return bounds_of(cover.bars.at(0).outline);
}

auto is_near(const Box& box) {
  return testing::FieldsAre(testing::DoubleNear(box.left, 2), testing::DoubleNear(box.top, 2),
                            testing::DoubleNear(box.right, 2), testing::DoubleNear(box.bottom, 2));
}

TEST(AFindingWithoutABox, GetsTheStretchBetweenTrustedWordsElseTheLineElseTheBlock) {
  const std::pair<Range, Box> ask{{0, 3}, {10, 40, 30, 50}};
  EXPECT_THAT(bar_over_unconfirmed_name({ask, {{10, 15}, {80, 40, 110, 50}}}),
              is_near({30, 40, 80, 50}));
  EXPECT_THAT(bar_over_unconfirmed_name({ask, {{10, 15}, {33, 40, 60, 50}}}),
              is_near({10, 40, 190, 50}));
  EXPECT_THAT(bar_over_unconfirmed_name({}), is_near({10, 10, 190, 90}));
}

}  // namespace
}  // namespace hushpage::pages
