#pragma once

// A page's pixels as marks on paper. Lengths are in pixels. `letter` is the smaller side of a
// typical letter: a little under half an em.

#include <vector>

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage::evidence {

/// A levelled pixel that is darker than this is ink.
inline constexpr int kInkLevel = 190;

GreyImage luma_of(const Image& image);

/// Dark marks on white, whatever the paper's colour and the light.
GreyImage level_paper(const Image& image);

/// The boxes of the connected pieces of ink.
std::vector<Box> marks_of(const GreyImage& levelled);

std::vector<Box> without_dotted_lines(std::vector<Box> marks);

/// 0 if no mark could be a letter.
double letter_of(const std::vector<Box>& marks, const Box& page);

struct Ink {
  /// Without rules, and with the text of banners and shaded cells as dark marks on white.
  GreyImage writing;
  std::vector<Box> marks;  ///< Of `writing`.
  std::vector<Box> rules;
  std::vector<Box> pictures;  ///< Large areas of uneven tone.
  std::vector<Box> postal_codes;
};

/// The page must be level, or on its side.
Ink separate_ink(GreyImage levelled, double letter);

/// Makes a box white, and forgets the marks in it.
void erase_box(const Box& box, Ink& ink);

double share_of_ink(const GreyImage& image, const Box& box);
/// The mean width of the strokes in a box.
double stroke_of(const GreyImage& image, const Box& box);

/// The boxes around groups of marks whose gaps are at most `across` and `down`.
std::vector<Box> group_marks(const std::vector<Box>& marks, double across, double down);

}  // namespace hushpage::evidence
