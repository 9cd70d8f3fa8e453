#include "evidence/barcodes.h"

#include <ZXing/ReadBarcode.h>

#include "evidence/ink.h"
#include "image/warp.h"
#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

constexpr double kDpi = 300;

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

std::vector<Barcode> decode(const PageImage& page) {
  const GreyImage levelled = level_paper(page.pixels);
  const ZXing::ImageView view(page.pixels.bytes.data(), static_cast<int>(page.pixels.width),
                              static_cast<int>(page.pixels.height), ZXing::ImageFormat::RGB);
  std::vector<Barcode> codes;
  std::vector<Box> marks;
  for (const ZXing::Result& result :
       ZXing::ReadBarcodes(view, ZXing::DecodeHints().setReturnErrors(true).setMinLineCount(4))) {
    // A row of letters can pass for a faulty bar code, but not for a matrix.
    if (!result.isValid() && !ZXing::BarcodeFormats(ZXing::BarcodeFormat::MatrixCodes)
                                  .testFlag(result.format()))
      continue;
    if (marks.empty()) marks = marks_of(levelled);
    Quad corners;
    for (std::size_t i = 0; i < corners.size(); ++i)
      corners[i] = {static_cast<double>(result.position()[i].x),
                    static_cast<double>(result.position()[i].y)};
    const Box box = with_touching_marks(bounds_of(corners).padded(1, 1), marks);
    const double margin = 2 + 0.02 * std::min(box.width(), box.height());
    codes.push_back({page.to_pixels().inverse()(corners_of(box.padded(margin, margin))),
                     result.isValid() ? valid_utf8(result.bytes().asString()) : ""});
  }
  return codes;
}

}  // namespace

std::vector<Barcode> find_barcodes(PageSource& source, int index, const PageImage& page,
                                   const Evidence& evidence) {
  constexpr std::size_t kFewestBars = 15;
  const bool has_other_ink = !evidence.unread.empty() || evidence.rules.size() >= kFewestBars ||
                             !evidence.ocr_languages.empty();
  // Without such ink, a code can only be set in a font, whose bars are coarse.
  return has_other_ink && source.is_scalable() ? decode(source.render(index, {kDpi}))
                                               : decode(page);
}

}  // namespace hushpage::evidence
