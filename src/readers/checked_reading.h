#pragma once

#include "evidence/evidence.h"
#include "readers/reader.h"

namespace hushpage {

/// Reads a page, and holds the result against its evidence. `pixels` and the blocks' boxes are in
/// the evidence's frame. Without a `reader`, the evidence alone is laid out.
void read_checked(const Reader* reader, const Image& pixels, const evidence::Evidence& evidence,
                  const ReadOptions& options, const Observer& observer, Page& page);

/// Moves every box from the evidence's frame to the page as displayed.
void return_to_page(const evidence::Evidence& evidence, Page& page);

}  // namespace hushpage
