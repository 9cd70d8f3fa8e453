#pragma once

// The calls into PDFium that we use. Its binary comes without headers, so they are declared here;
// tests/pdf/test_pdfium_declarations.py compares this file with pypdfium2's bindings.

#include <array>
#include <cstddef>
#include <mutex>

#include "base/shared_library.h"

namespace hushpage::pdf {

constexpr int FPDF_ERR_PASSWORD = 4;
constexpr int FPDF_ERR_SECURITY = 5;
constexpr int FPDFBitmap_BGR = 2;
constexpr int FPDF_ANNOT = 1;
constexpr int FPDF_REVERSE_BYTE_ORDER = 16;
constexpr int FORMTYPE_NONE = 0;
constexpr int FORMTYPE_XFA_FULL = 2;

/// FPDF_FORMFILLINFO with no callbacks: we draw forms, and run none of their scripts.
struct FormFillInfo {
  int version = 1;
  std::array<void*, 34> unused{};
};

struct Pdfium {
  SharedLibrary library;

#define HUSHPAGE_PDFIUM(result, name, ...) result (*name)(__VA_ARGS__) = library[#name]
  HUSHPAGE_PDFIUM(void, FPDF_InitLibrary);
  HUSHPAGE_PDFIUM(unsigned long, FPDF_GetLastError);
  HUSHPAGE_PDFIUM(void*, FPDF_LoadMemDocument64, const void*, std::size_t, const char*);
  HUSHPAGE_PDFIUM(void, FPDF_CloseDocument, void*);
  HUSHPAGE_PDFIUM(int, FPDF_GetPageCount, void*);
  HUSHPAGE_PDFIUM(int, FPDF_GetFormType, void*);
  HUSHPAGE_PDFIUM(void*, FPDF_LoadPage, void*, int);
  HUSHPAGE_PDFIUM(void, FPDF_ClosePage, void*);
  HUSHPAGE_PDFIUM(float, FPDF_GetPageWidthF, void*);
  HUSHPAGE_PDFIUM(float, FPDF_GetPageHeightF, void*);
  HUSHPAGE_PDFIUM(void*, FPDFBitmap_CreateEx, int, int, int, void*, int);
  HUSHPAGE_PDFIUM(void, FPDFBitmap_Destroy, void*);
  HUSHPAGE_PDFIUM(void, FPDF_RenderPageBitmap, void*, void*, int, int, int, int, int, int);
  HUSHPAGE_PDFIUM(void*, FPDFDOC_InitFormFillEnvironment, void*, FormFillInfo*);
  HUSHPAGE_PDFIUM(void, FPDFDOC_ExitFormFillEnvironment, void*);
  HUSHPAGE_PDFIUM(void, FORM_OnAfterLoadPage, void*, void*);
  HUSHPAGE_PDFIUM(void, FORM_OnBeforeClosePage, void*, void*);
  HUSHPAGE_PDFIUM(void, FPDF_FFLDraw, void*, void*, void*, int, int, int, int, int, int);
#undef HUSHPAGE_PDFIUM
};

/// PDFium is not thread-safe: every call, closing included, happens while one of these lives.
class PdfiumLock {
 public:
  /// Loads the library on first use: HUSHPAGE_PDFIUM, our own copy, or the system's.
  PdfiumLock();
  const Pdfium* operator->() const { return &pdfium_; }

 private:
  std::unique_lock<std::mutex> lock_;
  const Pdfium& pdfium_;
};

}  // namespace hushpage::pdf
