#pragma once

#include "evidence/sheet.h"

namespace hushpage::evidence {

/// The handwriting on a sheet that could be a signature, by its strokes alone. OCR has found
/// `words` there. `em` is the size of the text layer's print, or 0.
std::vector<Scrawl> scrawls_on(const Sheet& sheet, const std::vector<PageWord>& words, double em);

}  // namespace hushpage::evidence
