#pragma once

#include "document/document.h"
#include "evidence/evidence.h"

namespace hushpage {

/// Gives `block` the table that a model read from its crop, if the page's words fit that one
/// better. The cells' texts are checked as any reading's are.
bool take_better_table(const Page& reading, const evidence::Evidence& evidence, Block& block,
                       PageCheck& check);

}  // namespace hushpage
