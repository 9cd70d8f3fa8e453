#include "sources/pages/page_flags.h"

#include <gtest/gtest.h>

namespace hushpage::pages {
namespace {

TEST(PageFlags, AFailedSearchForBarcodesIsFlaggedUnlessTheyAreKept) {
  pii::Policy policy = pii::Policy::parse(R"({"version": 1})");
  const auto flags = [&](bool is_complete) {
    return flags_of({}, {}, {.is_complete = is_complete}, {}, {}, policy).flags;
  };
  EXPECT_TRUE(flags(true).empty());
  ASSERT_EQ(flags(false).size(), 1);
  EXPECT_EQ(flags(false)[0].reason, FlagReason::barcode_search);
  policy.set_operator("barcode", "keep");
  EXPECT_TRUE(flags(false).empty());
}

TEST(PageFlags, DigitsThatTouchUnreadWritingGoWithIt) {
  const pii::Policy policy = pii::Policy::parse(R"({"version": 1})");
  evidence::Evidence evidence;
  const auto add_word = [&](const char* text, double left) {
    evidence::PageWord& word = evidence.words.emplace_back();
    word.text = text;
    word.box = {left, 0, left + 100, 12};
    word.origin = evidence::Origin::ocr;
  };
  add_word("2008792030599441", 0);
  add_word("payable", 142);
  add_word("1234567", 300);
  evidence.unread.emplace_back().box = {101, 0, 141, 12};
  const std::vector<Finding> findings = flags_of({}, evidence, {}, {}, {}, policy).findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].words, std::vector<std::size_t>{0});
}

}  // namespace
}  // namespace hushpage::pages
