#include "sources/verify.h"

#include <gmock/gmock.h>

namespace hushpage::sources {
namespace {

TEST(RemovedValues, AreFoundHoweverTheyAreSpacedOrEncoded) {
  using namespace std::string_view_literals;
  RemovedValues values;
  for (const char* value : {"Mark Price", "edda@example.org", "536-22-8174"}) values.add(value);
  for (const std::string_view text :
       {"(Mark Price)"sv, "MARK\nPRICE"sv, "\0M\0a\0r\0k\0 \0P\0r\0i\0c\0e"sv,
        "edda@exa mple.org"sv, "Edda@Example.org2"sv, "is 536-22- 8174."sv})
    EXPECT_EQ(values.mentions_in(text).size(), 1) << text;
  EXPECT_EQ(values.mentions_in("Mark Price and Mark Price").size(), 2);
}

TEST(RemovedValues, AreNotFoundInOtherWordsOrByChance) {
  RemovedValues values;
  for (const char* value : {"Mark Price", "Contents", "12345", "536-22-8174"}) values.add(value);
  EXPECT_THAT(
      values.mentions_in("/Contents mark price, Mark Prices 12345 9536-22-8174 536-22-81740"),
      testing::IsEmpty());
}

}  // namespace
}  // namespace hushpage::sources
