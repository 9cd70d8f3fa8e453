#include "image/blank.h"

#include <random>

#include "support/helpers.h"

namespace hushpage {
namespace {

void darken(Image& page, std::size_t left, std::size_t top, std::size_t width, std::size_t height,
            int by) {
  for (std::size_t y = top; y < top + height; ++y) {
    for (std::size_t i = 0; i < width * Image::kChannels; ++i) page.at(left, y)[i] -= by;
  }
}

// Grain, light that fades to the left, and dust.
Image scanned_sheet() {
  Image page(600, 800);
  std::mt19937 random(1);
  for (std::size_t i = 0; i < page.bytes.size(); ++i)
    page.bytes[i] = 210 + i / 3 % 600 / 30 + random() % 20;
  for (std::size_t speck = 1; speck < 9; ++speck) darken(page, 67 * speck, 91 * speck, 2, 2, 150);
  return page;
}

TEST(IsBlank, PassesOverWhatAScannerAdds) {
  EXPECT_TRUE(is_blank(scanned_sheet()));
  EXPECT_TRUE(is_blank(Image(1, 1)));
}

TEST(IsBlank, SeesOneSmallLetterAnywhereOnAScan) {
  for (const std::size_t top : {0, 60, 66, 400, 792}) {
    Image page = scanned_sheet();
    darken(page, 598, top, 2, 8, 120);
    EXPECT_FALSE(is_blank(page)) << top;
  }
}

TEST(IsBlank, SeesAFaintHairlineInAnyChannel) {
  for (std::size_t channel = 0; channel < Image::kChannels; ++channel) {
    Image page(600, 800, 255);
    for (std::size_t y = 300; y < 310; ++y) page.at(200, y)[channel] = 215;
    EXPECT_FALSE(is_blank(page));
  }
}

TEST(IsBlank, SeesPrintThatIsMadeOfDots) {
  Image page(600, 800, 255);
  for (std::size_t dot = 0; dot < 60; ++dot)
    darken(page, 100 + 5 * dot, 100 + 5 * (dot % 3), 1, 1, 255);
  EXPECT_FALSE(is_blank(page));
}

}  // namespace
}  // namespace hushpage
