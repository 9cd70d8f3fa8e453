#pragma once

// PDFs and images, read by workers.

#include <memory>
#include <string>

#include "image/page_source.h"
#include "sandbox/service.h"

namespace hushpage::sources {

/// The file is an image, or else taken for a PDF. Threads may draw its pages at once.
std::unique_ptr<PageSource> open_pages_in_worker(const Bytes& file, const std::string& password);

/// `library` is the one to load first: "pdfium", "heif" or none.
sandbox::Service page_service(const std::string& library);

/// Refuses a page whose parts do not fit each other.
PageImage take_page(sandbox::Message& answer);

}  // namespace hushpage::sources
