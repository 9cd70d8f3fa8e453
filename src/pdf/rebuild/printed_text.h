#pragma once

#include "pdf/glyphs.h"
#include "pdf/rebuild/bar_mask.h"

namespace hushpage::pdf {

/// Adds to `result` the glyphs that show and that no bar covers, and switches their objects off.
/// An object that cannot be rebuilt whole stays on, to become part of a picture. `text` has been
/// confirmed, and `probe` is the loaded page of `probe_of`.
void lift_text(const PdfiumLock& pdfium, const PageObjects& objects, const PageText& text,
               void* probe, const BarMask& bars, VectorPage& result);

}  // namespace hushpage::pdf
