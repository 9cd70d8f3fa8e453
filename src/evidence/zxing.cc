#include "evidence/zxing.h"

#define ZX_USE_UTF8
#include <ZXing/ReadBarcode.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sandbox/scope.h"

namespace hushpage {

template <>
inline constexpr auto sandbox::kLast<evidence::CodeKind> = evidence::CodeKind::data_matrix;
HUSHPAGE_MEMBERS(evidence::DecodedCode, box, content);

namespace evidence {
namespace {

using sandbox::Message;
using Format = ZXing::BarcodeFormat;

// zxing 2.2 and 3 each renamed something.
#if __has_include(<ZXing/ReaderOptions.h>)
using Options = ZXing::ReaderOptions;
#else
using Options = ZXing::DecodeHints;
#endif
#if HUSHPAGE_ZXING_MAJOR >= 3
constexpr Format kLinear = Format::AllLinear, kMatrix = Format::AllMatrix;
#else
constexpr Format kLinear = Format::LinearCodes, kMatrix = Format::MatrixCodes;
#endif

// In the order of CodeKind.
constexpr std::array kFormats = {
    kLinear,        kMatrix,       Format::QRCode,    Format::MicroQRCode,
    Format::PDF417, Format::Aztec, Format::DataMatrix};

// About half of a matrix code is dark, and even the smallest changes colour about four times in a
// row. Since version 2, zxing also reports tables and the edges of pictures as damaged codes.
bool looks_like_matrix(const GreyImage& pixels, const Quad& corners) {
  constexpr int kSamples = 47;
  const auto between = [](Point from, Point to, int step) {
    const double share = (step + 0.5) / kSamples;
    return Point{std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
  };
  const Box image{0, 0, static_cast<double>(pixels.width - 1),
                  static_cast<double>(pixels.height - 1)};
  std::vector<int> tones;
  for (int row = 0; row < kSamples; ++row) {
    const Point left = between(corners[0], corners[3], row);
    const Point right = between(corners[1], corners[2], row);
    for (int column = 0; column < kSamples; ++column) {
      const Point at = between(left, right, column);
      tones.push_back(image.contains(at) ? *pixels.at(static_cast<std::size_t>(at.x),
                                                      static_cast<std::size_t>(at.y))
                                         : 255);
    }
  }
  const int middle = std::midpoint(std::ranges::min(tones), std::ranges::max(tones));
  std::size_t dark = 0;
  int changes = 0;
  for (std::size_t i = 0; i < tones.size(); ++i) {
    dark += tones[i] < middle ? 1 : 0;
    changes += i % kSamples > 0 && (tones[i] < middle) != (tones[i - 1] < middle) ? 1 : 0;
  }
  return 10 * dark > 3 * tones.size() && 10 * dark < 8 * tones.size() && changes > 3 * kSamples;
}

Message answer(Message& question, sandbox::Channel&) {
  const auto pixels = question.take<GreyImage>();
  const auto kind = question.take<CodeKind>();
  const ZXing::ImageView view(pixels.bytes.data(), static_cast<int>(pixels.width),
                              static_cast<int>(pixels.height), ZXing::ImageFormat::Lum);
  // A row of letters can pass for a faulty bar code, but not for a matrix. And zxing 1.4 aborts if
  // it finds a bar code at two scales.
  const bool is_matrix = kind != CodeKind::linear;
  Options options;
  options.setFormats(kFormats.at(static_cast<std::size_t>(kind)))
      .setReturnErrors(is_matrix)
      .setTryDownscale(is_matrix)
      .setMinLineCount(4);
  std::vector<DecodedCode> codes;
  for (const auto& result : ZXing::ReadBarcodes(view, options)) {
    Quad corners;
    for (std::size_t i = 0; i < corners.size(); ++i)
      corners[i] = {1.0 * result.position()[i].x, 1.0 * result.position()[i].y};
    if (!result.isValid() && !looks_like_matrix(pixels, corners)) continue;
    DecodedCode& code = codes.emplace_back(DecodedCode{bounds_of(corners)});
    if (result.isValid()) code.content.assign(result.bytes().begin(), result.bytes().end());
  }
  return Message::of(codes);
}

}  // namespace

std::optional<std::vector<DecodedCode>> decode_codes(const GreyImage& pixels, CodeKind kind) try {
  return sandbox::JobWorker({"barcodes"})
      ->ask(Message::of(pixels, kind))
      .take<std::vector<DecodedCode>>();
} catch (const sandbox::WorkerLost&) {
  return std::nullopt;
}

sandbox::Service zxing_service() { return {answer}; }

}  // namespace evidence
}  // namespace hushpage
