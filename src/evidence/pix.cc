#include "evidence/pix.h"

#include <cstring>

namespace hushpage::evidence {
namespace {

PixPointer new_pix(const GreyImage& like, int depth) {
  [[maybe_unused]] static const int silenced = setMsgSeverity(L_SEVERITY_NONE);
  return own(pixCreate(static_cast<int>(like.width), static_cast<int>(like.height), depth));
}

l_uint32* row_of(const PixPointer& pix, std::size_t y) {
  return pixGetData(pix.get()) + y * pixGetWpl(pix.get());
}

}  // namespace

PixPointer own(PIX* pix) {
  if (pix == nullptr) throw std::bad_alloc();
  return {pix, [](PIX* owned) { pixDestroy(&owned); }};
}

PixPointer pix_of(const GreyImage& image) {
  PixPointer pix = new_pix(image, 8);
  for (std::size_t y = 0; y < image.height; ++y)
    std::memcpy(row_of(pix, y), image.at(0, y), image.width);
  pixEndianByteSwap(pix.get());
  return pix;
}

GreyImage grey_of(const PixPointer& pix) {
  const PixPointer bytes =
      own(pixGetDepth(pix.get()) == 1 ? pixConvert1To8(nullptr, pix.get(), 255, 0)
                                      : pixCopy(nullptr, pix.get()));
  pixEndianByteSwap(bytes.get());
  GreyImage image(pixGetWidth(pix.get()), pixGetHeight(pix.get()));
  for (std::size_t y = 0; y < image.height; ++y)
    std::memcpy(image.at(0, y), row_of(bytes, y), image.width);
  return image;
}

PixPointer darker_than(const GreyImage& image, int level) {
  return own(pixThresholdToBinary(pix_of(image).get(), level));
}

std::vector<Box> parts_of(const PixPointer& mask) {
  const std::shared_ptr<BOXA> found(pixConnCompBB(mask.get(), 8),
                                    [](BOXA* owned) { boxaDestroy(&owned); });
  if (!found) throw std::bad_alloc();
  std::vector<Box> parts;
  for (int i = 0; i < boxaGetCount(found.get()); ++i) {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    boxaGetBoxGeometry(found.get(), i, &x, &y, &width, &height);
    parts.push_back({1.0 * x, 1.0 * y, 1.0 * (x + width), 1.0 * (y + height)});
  }
  return parts;
}

}  // namespace hushpage::evidence
