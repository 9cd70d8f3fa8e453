#include "evidence/barcodes.h"

#include <algorithm>

#include "evidence/ink.h"
#include "evidence/zxing.h"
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

// If zxing aborts on one kind of matrix, the others are still looked for.
void add_codes(const GreyImage& pixels, CodeKind kind, std::vector<DecodedCode>& codes,
               bool& is_complete) {
  if (const auto found = decode_codes(pixels, kind)) {
    codes.insert(codes.end(), found->begin(), found->end());
  } else if (kind != CodeKind::matrix) {
    is_complete = false;
  } else {
    for (const CodeKind one : {CodeKind::qr, CodeKind::micro_qr, CodeKind::pdf417, CodeKind::aztec,
                               CodeKind::data_matrix})
      add_codes(pixels, one, codes, is_complete);
  }
}

Barcodes decode(const PageImage& page, bool may_hold_matrix) {
  const GreyImage luma = luma_of(page.pixels);
  Barcodes codes;
  std::vector<DecodedCode> decoded;
  add_codes(luma, CodeKind::linear, decoded, codes.is_complete);
  if (may_hold_matrix) add_codes(luma, CodeKind::matrix, decoded, codes.is_complete);
  const std::vector<Box> marks =
      decoded.empty() ? std::vector<Box>() : marks_of(level_paper(page.pixels));
  for (const DecodedCode& code : decoded) {
    // A corner of a QR code can pass for a damaged Micro QR code.
    const auto holds_it = [&](const DecodedCode& other) {
      return !other.content.empty() && other.box.shared_area(code.box) > 0.9 * code.box.area();
    };
    if (code.content.empty() && std::ranges::any_of(decoded, holds_it)) continue;
    const Box box = with_touching_marks(code.box.padded(1, 1), marks);
    const double margin = 2 + 0.02 * std::min(box.width(), box.height());
    codes.found.push_back({page.to_pixels().inverse()(corners_of(box.padded(margin, margin))),
                           skeleton_of(code.content)});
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
