#include <webp/decode.h>
#include <webp/demux.h>

#include "base/fail.h"
#include "codecs/decoders.h"

namespace hushpage::codecs {
namespace {

int orientation_of(const Bytes& file) {
  const WebPData data{file.data(), file.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data),
                                                                        WebPDemuxDelete);
  WebPChunkIterator exif;
  if (!chunks || WebPDemuxGetChunk(chunks.get(), "EXIF", 1, &exif) == 0) return 0;
  const std::string_view block(reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size);
  WebPDemuxReleaseChunkIterator(&exif);
  return exif_orientation(block);
}

}  // namespace

PageImage decode_webp(const Bytes& file, Ground ground) {
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(file.data(), file.size(), &features) != VP8_STATUS_OK) {
    fail(ErrorCode::input, "the WebP's header is damaged");
  }
  if (features.has_animation != 0)
    fail(ErrorCode::input, "it is an animated WebP; save the frame to read as a still image");
  check_image_size(features.width, features.height);
  RgbaImage pixels(features.width, features.height);
  if (WebPDecodeRGBAInto(file.data(), file.size(), pixels.bytes.data(), pixels.bytes.size(),
                         features.width * 4) == nullptr) {
    fail(ErrorCode::input, "the WebP is damaged or ends early");
  }
  return as_displayed(flatten(pixels, ground), {orientation_of(file)});
}

}  // namespace hushpage::codecs
