#pragma once

#include "evidence/evidence.h"
#include "readers/reader.h"

namespace hushpage {

/// Holds what `reader` made of a page against its evidence. The pixels and all boxes are in the
/// evidence's frame.
void check_reading(const Reader& reader, const PageTask& task, const evidence::Evidence& evidence,
                   const ReadOptions& options, const Observer& observer);

/// Completes a page's report: its evidence, who read each block, and the writing that nobody read.
/// A model has read what lies in `vouched`.
void account_for(const evidence::Evidence& evidence, const std::vector<Box>& vouched, Page& page);

/// Moves every box from the evidence's frame to the page as displayed.
void return_to_page(const evidence::Evidence& evidence, Page& page);

}  // namespace hushpage
