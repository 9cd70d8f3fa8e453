// What the parent makes of a worker's answers.

#include <random>

#include "fuzz/exercise_parsers.h"
#include "sources/sandboxed/compound_members.h"
#include "sources/sandboxed/page_members.h"
#include "sources/sandboxed/pages.h"
#include "support/helpers.h"

namespace hushpage::sources {
namespace {

using sandbox::Message;

PageImage sound_page() {
  return {Image(2, 1, 7),
          20,
          10,
          "",
          {{{.text = U"fi", .link = 0, .tag = 0}}, Image(2, 1), {{}}, {{}}, {"a"}, {{}}}};
}

Block sound_table() {
  return {
      .kind = BlockKind::table, .table = {2, 2, {{"é", 1, 0, 1, 2}}}, .children = {{.text = "b"}}};
}

Message message_of(const Block& block) {
  Message message;
  put_pages({{.blocks = {block}}}, message);
  return message;
}

TEST(Answers, ArriveAsTheyWereSent) {
  Message drawn = Message::of(sound_page());
  const PageImage page = take_page(drawn);
  EXPECT_EQ(page.pixels, Image(2, 1, 7));
  EXPECT_EQ(page.layer.glyphs.at(0).text, U"fi");
  Message read = message_of(sound_table());
  EXPECT_EQ(take_pages(read).at(0).blocks.at(0), sound_table());
}

TEST(Answers, PixelsArriveWhereverTheWhiteIs) {
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    Image sent(1 + random() % 150, 1 + random() % 5, 255);
    for (auto count = random() % 6; count > 0; --count)
      sent.bytes[random() % sent.bytes.size()] = 254;
    ASSERT_EQ(Message::of(std::as_const(sent)).take<Image>(), sent);
  }
}

TEST(Answers, APageMustFitTogether) {
  const std::vector<void (*)(PageImage&)> faults = {
      [](PageImage& page) { page.pixels.width = 1; },
      [](PageImage& page) { page.pixels = {}; },
      [](PageImage& page) { page.layer.rest = Image(1, 2); },
      [](PageImage& page) { page.width = 0; },
      [](PageImage& page) { page.layer.glyphs[0].size = NAN; },
      [](PageImage& page) { page.layer.glyphs[0].link = 1; },
      [](PageImage& page) { page.layer.glyphs[0].tag = -2; },
      [](PageImage& page) { page.layer.glyphs[0].text.clear(); },
      [](PageImage& page) { page.layer.tags[0].column_span = SIZE_MAX; },
      [](PageImage& page) { page.layer.tags[0] = {.table = 0, .row = SIZE_MAX}; }};
  for (std::size_t i = 0; i < faults.size(); ++i) {
    PageImage page = sound_page();
    faults[i](page);
    Message answer = Message::of(page);
    EXPECT_THROW(take_page(answer), Error) << i;
  }
}

TEST(Answers, ATableMustHoldItsCellsAndAPassageItsFields) {
  Block block = sound_table();
  block.table.cells[0].column_span = 3;
  Message table = message_of(block);
  EXPECT_THROW(take_pages(table), Error);
  for (const Passage& passage : {Passage{"ab", {0, 3}}, Passage{"ab", {0, 2}, false, {{{2, 1}}}},
                                 Passage{"a\xFF", {0, 2}}}) {
    Message question = Message::of(passage.text.size(), passage);
    EXPECT_THROW(take_passage(question), Error);
  }
}

TEST(Answers, BlocksCannotNestDeepEnoughToFillTheStack) {
  Block block;
  for (int depth = 0; depth < 1000; ++depth) {
    Block outer;
    outer.children.push_back(std::move(block));
    block = std::move(outer);
  }
  Message answer = message_of(block);
  EXPECT_THROW(take_pages(answer), Error);
}

TEST(Answers, SurviveRandomDamage) {
  std::mt19937 random(1);
  for (const std::string& sound :
       {Message::of(sound_page()).fields, message_of(sound_table()).fields}) {
    for (int round = 0; round < 2000; ++round) {
      std::string bytes = sound;
      for (auto count = 1 + random() % 3; count > 0; --count)
        bytes[random() % bytes.size()] = static_cast<char>(random() % 2 == 0 ? random() : 1);
      ASSERT_NO_THROW(exercise_answers(bytes)) << testing::PrintToString(bytes);
    }
  }
}

}  // namespace
}  // namespace hushpage::sources
