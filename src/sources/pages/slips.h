#pragma once

// Pages that stand for what a release does not hold.

#include "pdf/write/new_page.h"
#include "sources/pages/page_findings.h"

namespace hushpage::pages {

struct Slip {
  PageRecord record;  ///< Each of its words is a line.
  PageImage image;
};

/// `like` gives its number and size, and has no pixels. A paragraph that is empty is left out.
Slip slip_of(const Page& like, double pixels_per_unit, const std::vector<std::string>& paragraphs);

/// The same on A4, for a PDF.
pdf::NewPage slip_page(const std::vector<std::string>& paragraphs);

/// "Reason: ...", or nothing.
std::string reason_line(const std::string& reason);

}  // namespace hushpage::pages
