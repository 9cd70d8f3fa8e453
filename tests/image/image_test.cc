#include "image/image.h"

#include <random>

#include "support/helpers.h"

namespace hushpage {
namespace {

TEST(IsBlank, PassesOverAScannersGrain) {
  Image page(600, 800);
  std::mt19937 random(1);
  for (std::uint8_t& byte : page.bytes) byte = 240 + random() % 9;
  EXPECT_TRUE(is_blank(page));
  EXPECT_TRUE(is_blank(Image(1, 1)));
}

TEST(IsBlank, SeesOneFaintStroke) {
  for (std::size_t channel = 0; channel < Image::kChannels; ++channel) {
    Image page(600, 800, 255);
    for (std::size_t y = 794; y < 800; ++y) page.at(599, y)[channel] = 215;
    EXPECT_FALSE(is_blank(page));
  }
}

}  // namespace
}  // namespace hushpage
