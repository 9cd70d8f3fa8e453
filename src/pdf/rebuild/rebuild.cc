#include "pdf/rebuild/rebuild.h"

#include "pdf/drawing.h"
#include "pdf/rebuild/patches.h"
#include "pdf/rebuild/printed_text.h"
#include "pdf/rebuild/shapes.h"
#include "pdf/write/writer.h"

namespace hushpage::pdf {
namespace {

Image draw_shapes(const PdfiumLock& pdfium, std::vector<FlatShape> shapes, const PageImage& like,
                  const BarMask& bars) {
  const Image& size = like.pixels;
  Image pixels(size.width, size.height, 255);
  if (!shapes.empty()) {
    const OwnPage page(
        pdfium, pdf_of({.width = like.width, .height = like.height, .shapes = std::move(shapes)}));
    pixels = draw_page(pdfium, page.get(), nullptr, size.width, size.height);
  }
  bars.burn(pixels);
  return pixels;
}

void drop_patched_shapes(const Affine& to_pixels, VectorPage& page) {
  std::erase_if(page.shapes, [&](const FlatShape& shape) {
    const double spread = shape.stroke ? shape.stroke->width / 2 : 0;
    const Box box = to_pixels.bounds(bounds_of(shape.path).padded(spread, spread));
    return std::ranges::any_of(page.patches,
                               [&](const Box& patch) { return patch.joined(box) == patch; });
  });
}

}  // namespace

VectorPage rebuild_page(const PdfiumLock& pdfium, const ConfirmedPage& source, std::string probe,
                        const std::vector<Quad>& bars) {
  const PageImage& image = source.image;
  const BarMask mask(bars, image);
  VectorPage result;
  lift_text(pdfium, source.objects, source.text, OwnPage(pdfium, std::move(probe)).get(), mask,
            result);
  // Confirming the text switched some off.
  for (const auto& [object, box] : source.objects.images)
    pdfium->FPDFPageObj_SetIsActive(object, 1);
  PageImage ground{draw_page(pdfium, source.page, nullptr, image.pixels.width, image.pixels.height),
                   image.width, image.height};
  mask.burn(ground.pixels);

  VisibleShapes visible(pdfium, source.page, source.objects, ground, mask);
  Image drawn = draw_shapes(pdfium, visible.shapes(), ground, mask);
  if (visible.add_missed(drawn)) drawn = draw_shapes(pdfium, visible.shapes(), ground, mask);
  result.shapes = visible.shapes();
  result.patches = patches_for(ground.pixels, drawn);
  drop_patched_shapes(image.to_pixels(), result);
  if (!result.patches.empty()) result.ground = std::move(ground.pixels);
  return result;
}

}  // namespace hushpage::pdf
