#include "redaction/verify.h"

#include <gmock/gmock.h>

#include "image/paint.h"
#include "sources/pages/anchors.h"
#include "sources/pages/kept_text.h"

namespace hushpage::redaction {
namespace {

using namespace pages;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Saved : testing::Test {
  void SetUp() override { burn(expected.bars, page); }
  void add_glyph(char32_t letter, Point at) {
    page.layer.glyphs.push_back({.text = {letter}, .ink = {at.x, at.y, at.x + 4, at.y + 4}});
  }
  auto check() {
    return [this] { verify_page(page, expected, 1); };
  }

  PageImage page{Image(200, 100, 255), 200, 100};
  ExpectedPage expected{200, 100, {{Affine::turn(3)(corners_of({20, 20, 150, 50})), "B6"}}, "a b"};
};

TEST_F(Saved, PassesWhenItIsAsBurnt) {
  add_glyph('a', {20, 80});
  EXPECT_NO_THROW(check()());
}

TEST_F(Saved, FailsWithOneLightPixelUnderABar) {
  fill(page.pixels, corners_of({30, 30, 30.5, 30.5}), {255, 255, 255});
  EXPECT_THAT(check(), ThrowsMessage<Error>(HasSubstr("shows something under a bar")));
}

TEST_F(Saved, FailsWithABarThatIsSeenThrough) {
  fill(page.pixels, expected.bars[0].outline, {255, 255, 255}, 0.1);
  EXPECT_THAT(check(), ThrowsMessage<Error>(HasSubstr("shows something under a bar")));
}

TEST_F(Saved, FailsWithTextUnderABar) {
  add_glyph('a', {30, 30});
  EXPECT_THAT(check(), ThrowsMessage<Error>(HasSubstr("text under a bar")));
}

TEST_F(Saved, FailsWithMoreTextThanWasKept) {
  add_glyph('a', {20, 80});
  add_glyph('a', {30, 80});
  EXPECT_THAT(check(), ThrowsMessage<Error>(HasSubstr("not to be kept")));
}

TEST(RemovedValues, AreFoundInEachEncodingUnlessAMentionWasKept) {
  using namespace std::string_view_literals;
  RemovedValues values;
  for (const char* value : {"Edda Quill", "Nuria Velt", "Contents"}) values.add(value);
  values.excuse_those_in("said Nuria Velt.");
  EXPECT_NO_THROW(values.verify_absent_from("/Contents (Nuria Velt)"));
  EXPECT_THROW(values.verify_absent_from("(Edda Quill)"), Error);
  EXPECT_THROW(values.verify_absent_from("\0E\0d\0d\0a\0 \0Q\0u\0i\0l\0l"sv), Error);
  EXPECT_THROW(values.verify_absent_from("E\0d\0d\0a\0 \0Q\0u\0i\0l\0l\0"sv), Error);
}

// Of a model's reading "Ask Quill today", the page confirms the words that are given.
Box bar_over_unconfirmed_name(const std::vector<std::pair<Range, Box>>& confirmed) {
  evidence::Evidence evidence{200, 100, {200, 100, 0}};
  Block block{.text = "Ask Quill today", .regions = {{1, {10, 10, 190, 90}}}};
  for (const auto& [place, box] : confirmed) {
    block.words.push_back({place, evidence.words.size()});
    evidence.words.push_back({std::string(place.in(block.text)), corners_of(box), box, 10});
  }
  const PageRecord record = anchor_page({{1}, 200, 100, {block}}, evidence);
  const PageFinding finding{.words = {record.page.blocks[0].words[1].word}};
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
}  // namespace hushpage::redaction
