#include "codecs/stored_image.h"

#include "codecs/decoders.h"
#include "codecs/encoders.h"
#include "image/palette.h"

namespace hushpage::codecs {
namespace {

std::size_t read_big_endian(std::string_view bytes) {
  std::size_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8U | byte;
  return value;
}

}  // namespace

// libpng gives only inflated rows, so the chunks are walked here.
std::optional<StoredImage> stored_png(const Bytes& file) {
  constexpr int kGrey = 0, kColour = 2, kIndexed = 3;
  StoredImage image{StoredImage::Coding::png};
  bool is_indexed = false;
  for (std::string_view rest = file.view().substr(8); rest.size() >= 12;) {
    const std::size_t size = read_big_endian(rest.substr(0, 4));
    if (size > rest.size() - 12) return std::nullopt;
    const std::string_view type = rest.substr(4, 4);
    const std::string_view data = rest.substr(8, size);
    rest.remove_prefix(size + 12);
    if (type == "IHDR" && size == 13) {
      is_indexed = data[9] == kIndexed;
      const bool is_interlaced = data[12] != 0;
      if (is_interlaced || !(data[9] == kGrey || data[9] == kColour || is_indexed))
        return std::nullopt;
      image.width = read_big_endian(data.substr(0, 4));
      image.height = read_big_endian(data.substr(4, 4));
      image.bits = static_cast<unsigned char>(data[8]);
      image.channels = data[9] == kColour ? 3 : 1;
    }
    if (type == "PLTE" && is_indexed) image.palette.bytes = data;
    if (type == "IDAT") image.bytes.bytes += data;
    if (type == "eXIf") image.orientation = exif_orientation(data);
    if (type == "tRNS") return std::nullopt;
    if (type == "IEND") break;
  }
  return image;
}

StoredImage stored_exactly(const Image& pixels) {
  return stored_png(Bytes(write_png(pixels, 0))).value();
}

StoredImage stored_as_jpeg(const Image& pixels, int quality) {
  constexpr std::size_t kLongestJpegSide = 65'500;
  if (std::max(pixels.width, pixels.height) > kLongestJpegSide) return stored_exactly(pixels);
  return {StoredImage::Coding::jpeg,       pixels.width, pixels.height, is_grey(pixels) ? 1 : 3, 8,
          {write_jpeg(pixels, quality, 0)}};
}

StoredImage stored_small(Image pixels) {
  constexpr int kJpegQuality = 80;
  if (!is_flat(pixels)) return stored_as_jpeg(pixels, kJpegQuality);
  round_edges(pixels);
  StoredImage image{StoredImage::Coding::deflate, pixels.width, pixels.height};
  const std::optional<IndexedImage> indexed = index_colours(pixels);
  if (!indexed) {
    image.bytes = {
        deflated({reinterpret_cast<const char*>(pixels.bytes.data()), pixels.bytes.size()})};
    return image;
  }
  image.channels = 1;
  image.bits = indexed->bits;
  image.bytes = {deflated(indexed->rows)};
  for (const Colour& colour : indexed->palette)
    image.palette.bytes.append(colour.begin(), colour.end());
  return image;
}

}  // namespace hushpage::codecs
