#pragma once

#include "pdf/objects.h"
#include "pdf/rebuild/bar_mask.h"

namespace hushpage::pdf {

/// The parts of a page's paths that can be seen whole. The others are dropped, and what shows of
/// them is left to a picture.
class VisibleShapes {
 public:
  /// `ground` is the loaded `page` as drawn, with its bars. The paths lose their colours here.
  VisibleShapes(const PdfiumLock& pdfium, void* page, const PageObjects& objects,
                const PageImage& ground, const BarMask& bars);

  std::vector<FlatShape> shapes() const;
  /// A rectangle with no visible edge is dropped at first, since it could be hidden writing. This
  /// takes back those without which `drawn` differs from the ground. False if there are none.
  bool add_missed(const Image& drawn);

 private:
  struct Part {
    Path path;
    std::optional<Point> unless_missed;  // A pixel that it paints.
  };
  struct Candidate {
    FlatShape style;
    std::vector<Part> parts;
  };

  const PageImage& ground_;
  std::vector<Candidate> candidates_;
};

}  // namespace hushpage::pdf
