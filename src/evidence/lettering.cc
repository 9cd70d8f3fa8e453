#include "evidence/lettering.h"

#include <mutex>

#include "evidence/pix.h"
#include "evidence/world_type.h"
#include "hushpage/error.h"
#include "image/warp.h"

namespace hushpage::evidence {
namespace {

GreyImage set_type(std::string text, double height) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, ' ');
  constexpr double kTallest = 200;
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte > '~'; }))
    return set_world_type(text, std::min(height, kTallest));
  static std::mutex mutex;  // A font builds its tables as it is used.
  static const std::shared_ptr<L_BMF> font(bmfCreate(nullptr, 20),
                                           [](L_BMF* owned) { bmfDestroy(&owned); });
  const std::lock_guard lock(mutex);
  if (!font) throw std::bad_alloc();
  int width = 0;
  bmfGetStringWidth(font.get(), text.c_str(), &width);
  const PixPointer line = own(pixCreate(width + font->lineheight / 2, font->lineheight, 1));
  pixSetTextline(line.get(), font.get(), text.c_str(), 1, font->lineheight / 8,
                 font->baselinetab['A'], nullptr, nullptr);
  const auto scale = static_cast<float>(height / font->lineheight);
  return grey_of(scale < 1 ? own(pixScaleToGray(line.get(), std::max(scale, 0.07F))) : line);
}

}  // namespace

double label_width(const std::string& text) {
  constexpr double kAnyHeight = 48;
  const Box size = extent_of(set_type(text, kAnyHeight));
  return size.right / size.bottom;
}

bool can_write(const std::string& text) try { return label_width(text) > 0; } catch (const Error&) {
  return false;
}

void write_label(Image& image, const std::string& text, const Quad& place, Colour colour) {
  const Affine onto = Affine::turn(angle_of(place)).then(Affine::shift(place[0].x, place[0].y));
  const Box room = bounds_of(onto.inverse()(place));
  if (text.empty() || room.height() < 6) return;
  const GreyImage type = set_type(text, room.height());
  const Box size = extent_of(type);
  const double scale = std::min(room.width() / size.right, room.height() / size.bottom);
  const PixelBox part(bounds_of(place), image);
  const GreyImage mask = warp(type,
                              Affine::scale(scale, scale)
                                  .then(Affine::shift((room.width() - size.right * scale) / 2,
                                                      (room.height() - size.bottom * scale) / 2))
                                  .then(onto)
                                  .then(Affine::shift(-part.box().left, -part.box().top)),
                              part.box().width(), part.box().height());
  for (std::size_t y = 0; y < part.height(); ++y) {
    for (std::size_t x = 0; x < part.width(); ++x) {
      std::uint8_t* pixel = image.at(part.left + x, part.top + y);
      const int paper = *mask.at(x, y);
      for (std::size_t c = 0; c < colour.size(); ++c)
        pixel[c] = static_cast<std::uint8_t>((pixel[c] * paper + colour[c] * (255 - paper)) / 255);
    }
  }
}

}  // namespace hushpage::evidence
