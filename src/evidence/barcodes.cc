#include "evidence/barcodes.h"

#define ZX_USE_UTF8
#include <ZXing/ReadBarcode.h>
#include <sstream>

#include "base/base64.h"
#include "base/fail.h"
#include "base/platform.h"
#include "evidence/ink.h"
#include "image/warp.h"
#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

constexpr double kDpi = 300;

using Format = ZXing::BarcodeFormat;

// The corners of a bar code are those of the rows that were decoded, which may be few.
Box with_touching_marks(const Box& decoded, const std::vector<Box>& marks) {
  const double longest = 1.2 * std::max(decoded.width(), decoded.height());
  Box whole = decoded;
  for (const Box& mark : marks) {
    if (mark.shared_area(decoded) > 0 && std::max(mark.width(), mark.height()) <= longest)
      whole = whole.joined(mark);
  }
  return whole;
}

// A line for each code: its corners, and "=" before its content in Base64.
std::string describe_codes(const GreyImage& pixels, Format format) {
  const ZXing::ImageView view(pixels.bytes.data(), static_cast<int>(pixels.width),
                              static_cast<int>(pixels.height), ZXing::ImageFormat::Lum);
  std::string lines;
  // A row of letters can pass for a faulty bar code, but not for a matrix. And zxing 1.4 aborts if
  // it finds a bar code at two scales.
  const bool is_matrix = format != Format::LinearCodes;
  ZXing::DecodeHints hints;
  hints.setFormats(format).setReturnErrors(is_matrix).setTryDownscale(is_matrix).setMinLineCount(4);
  for (const ZXing::Result& result : ZXing::ReadBarcodes(view, hints)) {
    for (const auto& corner : result.position()) lines += concat(corner.x, ' ', corner.y, ' ');
    lines += concat('=', result.isValid() ? encode_base64(result.bytes().asString()) : "", '\n');
  }
  return lines;
}

// zxing 1.4 fails its own assertions on some pictures. The other kinds are then still looked for.
std::string describe_apart(const GreyImage& pixels, Format format, bool& is_complete) {
  std::optional<std::string> lines = run_apart([&] { return describe_codes(pixels, format); });
  if (lines) return std::move(*lines);
  if (format != Format::MatrixCodes) {
    is_complete = false;
    return "";
  }
  std::string found;
  for (const Format kind :
       {Format::QRCode, Format::MicroQRCode, Format::PDF417, Format::Aztec, Format::DataMatrix})
    found += describe_apart(pixels, kind, is_complete);
  return found;
}

Barcodes decode(const PageImage& page, bool may_hold_matrix) {
  const GreyImage luma = luma_of(page.pixels);
  Barcodes codes;
  std::string lines = describe_apart(luma, Format::LinearCodes, codes.is_complete);
  if (may_hold_matrix) lines += describe_apart(luma, Format::MatrixCodes, codes.is_complete);
  const std::vector<Box> marks =
      lines.empty() ? std::vector<Box>() : marks_of(level_paper(page.pixels));
  std::istringstream in(lines);
  for (Quad corners; in >> std::ws && !in.eof();) {
    for (Point& corner : corners) in >> corner.x >> corner.y;
    std::string content;
    in >> content;
    const Box box = with_touching_marks(bounds_of(corners).padded(1, 1), marks);
    const double margin = 2 + 0.02 * std::min(box.width(), box.height());
    codes.found.push_back({page.to_pixels().inverse()(corners_of(box.padded(margin, margin))),
                           skeleton_of(valid_utf8(decode_base64(content.substr(1))))});
  }
  return codes;
}

}  // namespace

Barcodes find_barcodes(PageSource& source, int index, const PageImage& page,
                       const Evidence& evidence) {
  constexpr std::size_t kFewestBars = 15;
  // Where all ink was read as words, there can only be a bar code that is set in a font.
  if (evidence.unread.empty() && evidence.rules.size() < kFewestBars &&
      std::ranges::all_of(evidence.words, &PageWord::is_plausible))
    return decode(page, false);
  return source.is_scalable() ? decode(source.render(index, {kDpi}), true) : decode(page, true);
}

}  // namespace hushpage::evidence
