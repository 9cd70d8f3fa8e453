#include "pdf/pdfium.h"

#include "base/platform.h"

namespace hushpage::pdf {
namespace {

std::mutex& pdfium_mutex() {
  static std::mutex mutex;
  return mutex;
}

const Pdfium& loaded_pdfium() {
  static const Pdfium pdfium = [] {
    const std::string name = shared_library_name("pdfium");
    std::vector<std::string> candidates;
    for (const auto& folder : own_folders())
      candidates.push_back((folder / name).lexically_normal());
    candidates.push_back(name);
    if (const auto chosen = environment("HUSHPAGE_PDFIUM")) candidates = {*chosen};
    Pdfium loaded{{candidates, "reading PDF needs PDFium. Set HUSHPAGE_PDFIUM to a " + name}};
    loaded.FPDF_InitLibrary();
    return loaded;
  }();
  return pdfium;
}

}  // namespace

PdfiumLock::PdfiumLock() : lock_(pdfium_mutex()), pdfium_(loaded_pdfium()) {}

}  // namespace hushpage::pdf
