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

}  // namespace
}  // namespace hushpage::pages
