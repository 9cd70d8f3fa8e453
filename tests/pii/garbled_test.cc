#include "pii/recognizers/garbled.h"

#include <gmock/gmock.h>

#include "pii/policy.h"
#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {
namespace {

std::vector<std::string> garbled_in(const std::string& text) {
  Claims claims;
  find_garbled({{.text = text, .is_from_ocr = true}, Tokens(text), Policy::load("default")},
               claims);
  std::vector<std::string> values;
  values.reserve(claims.all().size());
  for (const Claim& claim : claims.all()) values.emplace_back(claim.place.in(text));
  return values;
}

TEST(Garbled, DigitsAreMendedOnlyAmongDigits) {
  EXPECT_EQ(with_digits_mended("1O/O3/l968"), "10/03/1968");
  EXPECT_EQ(with_digits_mended("598-5l-12S3."), "598-51-1253.");
  for (const char* word : {"B1234567", "3B", "Oslo", "LS6", "7JB"})
    EXPECT_EQ(with_digits_mended(word), word);
}

TEST(Garbled, ValuesAreKnownByTheirShape) {
  for (const char* value : {"4111 1111 1111 1112", "GB83 NWBK 7146 0465 6963 61",
                            "edda @example.org", "e. quill@example. org", "edda@exampleorg"})
    EXPECT_THAT(garbled_in(std::string("see ") + value + " today"), testing::Contains(value));
  EXPECT_THAT(garbled_in("3 @ 4.50 in 1990 1991 1992 1993"), testing::IsEmpty());
}

TEST(Garbled, ANameIsKnownAgainWhenALetterIsMisread) {
  NameSpellings names;
  names.add("edda quillfeather");
  EXPECT_EQ(names.nearest("Qui1lfeathcr,"), "quillfeather");
  EXPECT_EQ(names.nearest("Quillwort"), "");
  EXPECT_EQ(names.nearest("Eddy"), "");
}

}  // namespace
}  // namespace hushpage::pii
