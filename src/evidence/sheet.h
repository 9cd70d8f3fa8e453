#pragma once

// A page's ink, turned level for reading.

#include "evidence/evidence.h"
#include "evidence/ink.h"

namespace hushpage::evidence {

/// Marks sorted by what they look like, in pixels.
struct Shapes {
  std::vector<Box> lines;  ///< Stretches of writing.
  std::vector<Box> drawings;
};

/// A stretch with fewer than `fewest_letters` marks of a letter's size is dust.
Shapes shapes_of(const std::vector<Box>& marks, double letter, std::size_t fewest_letters);

/// The stretches of writing in any direction, on a page that is not yet level.
std::vector<Box> stretches_of(const std::vector<Box>& marks, double letter,
                              std::size_t fewest_letters);

struct Sheet {
  /// `levelled` shows a page of `page`'s size, and is enlarged `zoom` times.
  Sheet(const GreyImage& levelled, double levelled_letter, const Box& page, double text_angle,
        double zoom);

  /// The marks in `box` alone, with a white margin. `onto` takes the sheet to the result.
  GreyImage cut_out(const Box& box, Affine& onto) const;
  Quad on_page(const Box& box) const {
    return to_frame.then(frame.from_page.inverse())(corners_of(box));
  }
  /// Without empty fields, stray rules and binder marks.
  std::vector<Box> writing_among(std::vector<Box> marks) const;
  /// Adds its rules, and `unread` as blots.
  void describe(const Shapes& unread, Evidence& evidence) const;

  Frame frame;
  Affine to_frame;
  double letter;
  Ink ink;
};

}  // namespace hushpage::evidence
