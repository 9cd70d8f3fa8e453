#include "evidence/banners.h"

#include "evidence/pix.h"
#include "image/colours.h"
#include "image/warp.h"

namespace hushpage::evidence {
namespace {

constexpr int kOtherColour = 20;

// The pixels within a banner's outline.
class Banner {
 public:
  Banner(const Image& image, const PixPointer& shape, const Box& box) : part_(box, image) {
    // Its rim stays, as a frame.
    const GreyImage is_outside = grey_of(own(pixErodeBrick(nullptr, shape.get(), 5, 5)));
    for (std::size_t y = 0; y < part_.height(); ++y) {
      for (std::size_t x = 0; x < part_.width(); ++x) {
        if (*is_outside.at(x, y) == 0) pixels_.push_back(image.at(part_.left + x, part_.top + y));
      }
    }
  }

  void make_plain(const Image& image, const Colour& paper, std::optional<Image>& result) const {
    if (pixels_.empty()) return;
    const Colour ground = median_colour(pixels_);
    std::vector<double> strengths;
    GreyImage print(part_.width(), part_.height(), 255);
    for (const std::uint8_t* pixel : pixels_) {
      if (colour_distance(pixel, ground.data()) <= kOtherColour) continue;
      strengths.push_back(colour_distance(pixel, ground.data()));
      const std::size_t at = index_of(pixel, image);
      *print.at(at % image.width - part_.left, at / image.width - part_.top) = 0;
    }
    // A large letter has a hole or two.
    constexpr std::ptrdiff_t kFewestMarks = 4;
    const auto is_letter = [](const Box& mark) {
      return std::min(mark.width(), mark.height()) >= 4;
    };
    if (colour_distance(ground.data(), paper.data()) <= kOtherColour ||
        3 * strengths.size() > pixels_.size() ||
        std::ranges::count_if(parts_of(darker_than(print, 128)), is_letter) < kFewestMarks)
      return;
    const double full = 1.15 * median_of(strengths);
    const int ink = paper[1] < 128 ? 255 : 0;
    if (!result) result = image;
    for (const std::uint8_t* pixel : pixels_) {
      const double share =
          std::clamp(1.25 * colour_distance(pixel, ground.data()) / full - 0.25, 0.0, 1.0);
      for (std::size_t c = 0; c < Image::kChannels; ++c) {
        result->bytes[index_of(pixel, image) * Image::kChannels + c] =
            static_cast<std::uint8_t>(paper[c] + share * (ink - paper[c]));
      }
    }
  }

 private:
  static std::size_t index_of(const std::uint8_t* pixel, const Image& image) {
    return static_cast<std::size_t>(pixel - image.bytes.data()) / Image::kChannels;
  }

  PixelBox part_;
  std::vector<const std::uint8_t*> pixels_;
};

}  // namespace

std::optional<Image> with_plain_banners(const Image& image) {
  constexpr std::size_t kSampleStep = 97;
  constexpr double kLowest = 14;
  std::vector<const std::uint8_t*> sample;
  for (std::size_t i = 0; i < image.width * image.height; i += kSampleStep)
    sample.push_back(&image.bytes[i * Image::kChannels]);
  const Colour paper = median_colour(sample);
  GreyImage is_paper(image.width, image.height);
  for (std::size_t i = 0; i < is_paper.bytes.size(); ++i)
    is_paper.bytes[i] =
        colour_distance(&image.bytes[i * Image::kChannels], paper.data()) > kOtherColour ? 0 : 255;
  // Without the rules that join one banner to the next.
  const PixPointer thick = own(pixOpenBrick(nullptr, darker_than(is_paper, 128).get(), 5, 5));
  PIXA* found = nullptr;
  BOXA* boxes = pixConnComp(thick.get(), &found, 8);
  boxaDestroy(&boxes);
  const std::shared_ptr<PIXA> shapes(found, [](PIXA* owned) { pixaDestroy(&owned); });
  std::optional<Image> result;
  for (int i = 0; shapes && i < pixaGetCount(shapes.get()); ++i) {
    std::array<int, 4> place{};
    pixaGetBoxGeometry(shapes.get(), i, place.data(), &place[1], &place[2], &place[3]);
    const auto [left, top, width, height] = place;
    if (std::min(width, height) < kLowest || std::max(width, height) < 5 * kLowest) continue;
    const Box box{1.0 * left, 1.0 * top, 1.0 * (left + width), 1.0 * (top + height)};
    const Box inner = extent_of(image).padded(-4, -4);
    if (4 * box.area() > inner.area() && box.joined(inner) != inner) continue;  // Light or shade.
    const PixPointer shape =
        own(pixFillClosedBorders(own(pixaGetPix(shapes.get(), i, L_CLONE)).get(), 4));
    Banner(image, shape, box).make_plain(image, paper, result);
  }
  return result;
}

}  // namespace hushpage::evidence
