#include "pdf/write/images.h"

#include "base/fail.h"
#include "codecs/encoders.h"

namespace hushpage::pdf {
namespace {

std::string filter_of(const StoredImage& image) {
  switch (image.coding) {
    case StoredImage::Coding::jpeg: return "/DCTDecode";
    case StoredImage::Coding::deflate: break;
    case StoredImage::Coding::png:
      return concat("/FlateDecode/DecodeParms<</Predictor 15/Colors ", image.channels,
                    "/BitsPerComponent ", image.bits, "/Columns ", image.width, ">>");
    case StoredImage::Coding::fax:
      return concat("/CCITTFaxDecode/DecodeParms<</K -1/Columns ", image.width, "/Rows ",
                    image.height, ">>");
  }
  return "/FlateDecode";
}

std::string colour_space_of(const StoredImage& image) {
  const std::string& palette = image.palette.bytes;
  if (!palette.empty())
    return concat("[/Indexed/DeviceRGB ", palette.size() / 3 - 1, '<', to_hex(palette), ">]");
  return image.channels == 1 ? "/DeviceGray" : image.channels == 3 ? "/DeviceRGB" : "/DeviceCMYK";
}

}  // namespace

int add_image(ObjectFile& file, const StoredImage& image) {
  // Many scanners' JPEGs shrink by a fifth under Deflate, which leaves their bytes as they are.
  const std::string& bytes = image.bytes.bytes;
  const std::string packed =
      image.coding == StoredImage::Coding::jpeg ? codecs::deflated(bytes) : "";
  const bool is_packed = !packed.empty() && packed.size() < bytes.size() - bytes.size() / 100;
  std::string entries =
      concat("/Type/XObject/Subtype/Image/Width ", image.width, "/Height ", image.height,
             "/BitsPerComponent ", image.bits, "/ColorSpace", colour_space_of(image), "/Filter",
             is_packed ? "[/FlateDecode/DCTDecode]" : filter_of(image));
  if (image.is_inverted)
    entries += image.channels == 1 ? "/Decode[1 0]" : "/Decode[1 0 1 0 1 0 1 0]";
  return file.set_stream(file.reserve(), entries, is_packed ? packed : bytes);
}

Affine placement_of(const PlacedImage& placed) {
  // For each of EXIF's orientations, from the stored rows to the upright ones.
  constexpr std::array<Affine, 8> kTurns = {{{1, 0, 0, 1, 0, 0},
                                             {-1, 0, 0, 1, 1, 0},
                                             {-1, 0, 0, -1, 1, 1},
                                             {1, 0, 0, -1, 0, 1},
                                             {0, 1, 1, 0, 0, 0},
                                             {0, 1, -1, 0, 1, 0},
                                             {0, -1, -1, 0, 1, 1},
                                             {0, -1, 1, 0, 0, 1}}};
  const int orientation = placed.image.orientation;
  const Box& place = placed.place;
  return Affine{1, 0, 0, -1, 0, 1}
      .then(kTurns.at(orientation >= 1 && orientation <= 8 ? orientation - 1 : 0))
      .then({place.width(), 0, 0, place.height(), place.left, place.top});
}

}  // namespace hushpage::pdf
