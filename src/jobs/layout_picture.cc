#include "jobs/layout_picture.h"

#include "base/fail.h"
#include "codecs/image_file.h"
#include "evidence/lettering.h"
#include "formats/labels.h"
#include "image/warp.h"

namespace hushpage {
namespace {

constexpr Colour kWhite = {255, 255, 255};
constexpr Colour kBlock = {20, 90, 200};
constexpr Colour kFurniture = {120, 120, 120};
constexpr Colour kCorrection = {255, 170, 0};
constexpr Colour kUnread = {220, 30, 30};
constexpr Colour kHidden = {170, 40, 200};

// Gives its width.
double draw_tag(Image& picture, Point corner, double height, const std::string& text,
                Colour colour) {
  const double width = height * (0.5 + 0.45 * static_cast<double>(text.size()));
  const Quad place = corners_of({corner.x, corner.y, corner.x + width, corner.y + height});
  fill(picture, place, colour);
  if (evidence::can_write(text)) evidence::write_label(picture, text, place, kWhite);
  return width;
}

}  // namespace

std::string draw_layout(const Page& page, const PageImage& image) {
  const Box extent = extent_of(image.pixels);
  const double unit = std::max(std::max(extent.right, extent.bottom) / 100, 12.0);
  Image picture = warp(image.pixels, {}, extent.right, extent.bottom + 2 * unit);
  const auto shade = [&](const Box& box, Colour colour, double opacity) {
    fill(picture, corners_of(image.to_pixels().bounds(box)), colour, opacity);
  };
  for (const Correction& correction : page.check.corrections)
    shade(correction.box, kCorrection, correction.kind <= Correction::Kind::added ? 0.45 : 0.18);
  for (const Area& area : page.check.unread)
    shade(area.box, kUnread, area.kind == Area::Kind::writing ? 0.4 : 0.1);
  for (const Area& area : page.check.hidden)
    shade(area.box, kHidden, area.kind == Area::Kind::covered_text ? 0.7 : 0.1);

  int order = 0;
  Point last;
  for_each_block(page.blocks, [&](const Block& block) {
    if (block.regions.empty()) return;
    const Box box = image.to_pixels().bounds(block.regions[0].box).padded(2, 2);
    const Colour colour = block.is_furniture ? kFurniture : kBlock;
    const Point corner{box.left, std::max(box.top - unit, 0.0)};
    if (order > 0) draw_line(picture, last, corner, unit / 12, kBlock, 0.35);
    draw_outline(picture, box, unit / 16, colour);
    draw_tag(picture, corner, unit, concat(++order, " ", label_of(block.kind)), colour);
    last = corner;
  });
  Point key{unit / 2, extent.bottom + unit / 2};
  for (const auto& [name, colour] : {std::pair{"block", kBlock},
                                     {"margin", kFurniture},
                                     {"corrected", kCorrection},
                                     {"unread", kUnread},
                                     {"hidden text", kHidden}})
    key.x += draw_tag(picture, key, unit, name, colour) + unit / 2;
  return encode_png(picture);
}

}  // namespace hushpage
