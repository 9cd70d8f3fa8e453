#include "pdf/drawing.h"

#include "base/fail.h"

namespace hushpage::pdf {

Image draw_page(const PdfiumLock& pdfium, void* page, void* form, std::size_t width,
                std::size_t height, int flags) {
  Image pixels(width, height, 255);
  const auto across = static_cast<int>(width);
  const auto down = static_cast<int>(height);
  const Handle bitmap(
      pdfium->FPDFBitmap_CreateEx(across, down, FPDFBitmap_BGR, pixels.bytes.data(), across * 3),
      pdfium->FPDFBitmap_Destroy);
  if (!bitmap) fail(ErrorCode::input, "PDFium cannot draw a page of this size");
  flags |= FPDF_ANNOT | FPDF_REVERSE_BYTE_ORDER;
  if (form != nullptr) pdfium->FORM_OnAfterLoadPage(page, form);
  pdfium->FPDF_RenderPageBitmap(bitmap.get(), page, 0, 0, across, down, 0, flags);
  if (form != nullptr) {
    pdfium->FPDF_FFLDraw(form, bitmap.get(), page, 0, 0, across, down, 0, flags);
    pdfium->FORM_OnBeforeClosePage(page, form);
  }
  return pixels;
}

OwnPage::OwnPage(const PdfiumLock& pdfium, std::string file)
    : file_(std::move(file)),
      document_(pdfium->FPDF_LoadMemDocument64(file_.data(), file_.size(), ""),
                pdfium->FPDF_CloseDocument),
      page_(pdfium->FPDF_LoadPage(document_.get(), 0), pdfium->FPDF_ClosePage) {
  if (!page_) fail(ErrorCode::input, "PDFium cannot read its parts again");
}

}  // namespace hushpage::pdf
