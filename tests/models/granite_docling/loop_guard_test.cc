#include "models/granite_docling/loop_guard.h"

#include <deque>

#include "base/fail.h"
#include "support/helpers.h"

namespace hushpage::granite_docling {
namespace {

// Writes tokens, parted by "|", until the guard stops them.
class LoopGuard : public testing::Test {
 protected:
  void write(const std::string& tokens, int times = 1) {
    for (int i = 0; i < times; ++i) {
      std::istringstream in(tokens);
      for (std::string piece; !sound && std::getline(in, piece, '|');)
        sound = guard.push(pieces.emplace_back(piece));
    }
  }

  void open(const std::string& tag, int left, int top, int right, int bottom) {
    write(concat("<", tag, ">|<|loc|_|", left, "|><|loc|_|", top, "|><|loc|_|", right, "|><|loc|_|",
                 bottom, "|>"));
  }

  void element(const std::string& words, int top, int bottom) {
    open("text", 50, std::min(top, 500), 450, std::min(bottom, 500));
    write(words + "|</text>|\n");
  }

  std::deque<std::string> pieces;
  DocTagsLoopGuard guard;
  std::optional<std::size_t> sound;
};

TEST_F(LoopGuard, StopsOneRepeatedTokenWithin100AndKeepsTheFirst) {
  open("otsl", 300, 350, 470, 450);
  write("<fcel>|Name|<nl>|<fcel>");
  const std::size_t before = pieces.size();
  write("¤", 1000);
  EXPECT_EQ(sound, before + 1);
  EXPECT_LE(pieces.size(), before + 100);
}

TEST_F(LoopGuard, StopsARepeatedPhrase) {
  open("text", 50, 50, 450, 90);
  const std::size_t before = pieces.size();
  write(" of| the| party| of| the| first| part|,", 500);
  EXPECT_EQ(sound, before + 8);
  EXPECT_LE(pieces.size(), before + 100);
}

TEST_F(LoopGuard, StopsElementsWhoseBoxesCreep) {
  for (int i = 0; i < 200; ++i) element("Total| due", 100 + i, 110 + i);
  EXPECT_EQ(sound, 21);
  EXPECT_LE(pieces.size(), 200);
}

TEST_F(LoopGuard, StopsElementsThatRunOffThePage) {
  for (int i = 0; i < 200; ++i) element(i % 2 == 0 ? "Yes" : "No", 400 + 10 * i, 410 + 10 * i);
  EXPECT_EQ(sound, 10 * 21 - 1);
  EXPECT_LE(pieces.size(), 17 * 21);
}

TEST_F(LoopGuard, StopsRowsThatNoLongerFitTheTable) {
  open("otsl", 50, 100, 450, 190);
  write("<fcel>|0|<fcel>|0|<nl>", 1000);
  EXPECT_TRUE(sound);
  EXPECT_LE(pieces.size(), 200);
}

TEST_F(LoopGuard, StopsAnEndlessRow) {
  open("otsl", 50, 100, 350, 400);
  write("<ecel>", 1000);
  EXPECT_TRUE(sound);
  EXPECT_LE(pieces.size(), 120);
}

TEST_F(LoopGuard, StopsEndlessDots) {
  open("text", 50, 100, 450, 110);
  write(" .", 5000);
  EXPECT_TRUE(sound);
}

TEST_F(LoopGuard, LeavesAPageOfEqualRows) {
  open("otsl", 50, 40, 450, 460);
  write("<fcel>|n|/a|<fcel>|0|.|00|<ecel>|<ecel>|<nl>", 80);
  write("</otsl>|\n");
  EXPECT_FALSE(sound);
}

TEST_F(LoopGuard, LeavesDotLeadersAndZeroMatrices) {
  for (int line = 0; line < 30; ++line) {
    open("text", 50, 10 * line, 450, 10 * line + 8);
    write(concat("Chapter| ", line));
    write(" .", 150);
    write(" 7|</text>|\n");
  }
  open("formula", 50, 320, 450, 450);
  write(" 0| &", 144);
  EXPECT_FALSE(sound);
}

TEST_F(LoopGuard, LeavesEqualLabelsThatEachHaveAPlace) {
  for (int i = 0; i < 45; ++i) element("Signature|:", 20 + 10 * i, 29 + 10 * i);
  EXPECT_FALSE(sound);
}

TEST_F(LoopGuard, LeavesMarkupThatIsPrintedOnThePage) {
  open("code", 50, 50, 450, 450);
  write("</|div|>|\n", 10);
  EXPECT_FALSE(sound);
}

}  // namespace
}  // namespace hushpage::granite_docling
