#pragma once

// The regions of a page that its own words cannot settle go to a model, one crop each.

#include "evidence/evidence.h"
#include "readers/reader.h"

namespace hushpage {

/// The options' prompt when each task has its own.
inline constexpr const char* kCrops = "crops";
/// A crop's cache is a fraction of a page's.
inline constexpr std::size_t kCropsInBatch = 8;

struct Crop {
  Box box;  ///< In the evidence's frame.
  Doubt doubt = Doubt::none;
  std::size_t block = 0;  ///< Its index on the page. Unread writing has none.
  Image pixels;
  Page expected, reading;

  PageTask task();
};

/// Whether OCR has left so much unread that the model should be shown the whole page.
bool needs_whole_page(const evidence::Evidence& evidence);

/// The doubtful regions of a page that was laid out from its evidence, without their pixels.
std::vector<Crop> crops_of(const Page& page, const evidence::Evidence& evidence);

/// `pixels` show the evidence's frame.
void cut_out(const Image& pixels, const evidence::Evidence& evidence, const Page& page, Crop& crop);

/// Puts each reading in its place, if the evidence bears it out better than the page's own. Gives
/// the places where the model read what OCR could not.
std::vector<Box> take_readings(std::span<Crop> crops, const evidence::Evidence& evidence,
                               Page& page);

}  // namespace hushpage
