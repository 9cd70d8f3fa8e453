#include "hushpage/convert.h"

#include "base/base64.h"
#include "codecs/image_file.h"
#include "formats/doctags.h"
#include "jobs/page_selection.h"
#include "sources/pages/pictures.h"
#include "support/tiny_reference.h"

namespace hushpage {
namespace {

using testing::ElementsAre;

TEST(PageSelection, TakesRangesInAnyOrder) {
  EXPECT_THAT(PageSelection("7-, 2 ,1-3").pages_of(8), ElementsAre(1, 2, 3, 7, 8));
  EXPECT_THAT(PageSelection("2-99").pages_of(3), ElementsAre(2, 3));
  EXPECT_EQ(spell_pages(std::vector{1, 2, 3, 5, 7, 8}), "1-3,5,7-8");
  EXPECT_THAT([] { PageSelection("1,4").pages_of(3); }, fails_with(ErrorCode::usage, "no page 4"));
  for (const char* wrong : {"0", "3-2", "a", "1,,2", "-2", "1-2-3", "99999999999"}) {
    EXPECT_THAT([&] { return PageSelection(wrong); },
                fails_with(ErrorCode::usage, "Pages count from 1"))
        << wrong;
  }
}

TEST(Pictures, AreCutFromThePage) {
  const Image pixels = noise_page({{"width", 100}, {"height", 200}});
  Page page{{1}, 50, 100};
  parse_doctags_page(
      "<picture><loc_125><loc_250><loc_500><loc_375></"
      "picture><picture><loc_500><loc_9><loc_500><loc_9></picture>",
      page);
  attach_pictures(page, pixels, {.pictures = PictureMode::embedded});
  const auto pixels_of = [](const Block& block) {
    return open_image(
               Bytes(decode_base64(block.picture.uri.substr(block.picture.uri.find(',') + 1))))
        ->render(0)
        .pixels;
  };
  EXPECT_EQ(pixels_of(page.blocks.at(0)), crop(pixels, 25, 100, 75, 50));
  EXPECT_EQ(pixels_of(page.blocks.at(1)), crop(pixels, 99, 3, 1, 1));
}

TEST(Converter, ConvertsBytesInMemory) {
  const Converter converter({tiny_checkpoint()});
  const Conversion result =
      converter.convert_bytes(encode_png(noise_page(tiny_results()["tiling"][0])), "noise.png",
                              {.max_tokens = 300, .raw = true});
  EXPECT_EQ(result.to(Format::doctags), tiny_results()["generation"]["text"].get<std::string>());
  EXPECT_EQ(result.pages().at(0).status, PageStatus::token_limit);
  EXPECT_EQ(converter.convert_bytes("hello", "note.txt").to(Format::markdown), "hello");
  EXPECT_THAT([&] { converter.convert_bytes("hello", "note.pdf"); },
              fails_with(ErrorCode::input, "\"note.pdf\": it is named as a PDF"));
}

}  // namespace
}  // namespace hushpage
