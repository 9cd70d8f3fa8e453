#pragma once

// The calls into PDFium that we use. Its binary comes without headers, so they are declared here;
// tests/pdf/test_pdfium_declarations.py compares this file with pypdfium2's bindings.

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>

#include "base/shared_library.h"

namespace hushpage::pdf {

constexpr int FPDF_ERR_PASSWORD = 4;
constexpr int FPDF_ERR_SECURITY = 5;
constexpr int FPDFBitmap_BGR = 2;
constexpr int FPDF_ANNOT = 1;
constexpr int FPDF_REVERSE_BYTE_ORDER = 16;
constexpr int FPDF_RENDER_NO_SMOOTHPATH = 16384;
constexpr int FPDF_FILLMODE_ALTERNATE = 1;
constexpr int FPDF_TEXTRENDERMODE_FILL = 0;
constexpr int FORMTYPE_NONE = 0;
constexpr int FORMTYPE_XFA_FULL = 2;
constexpr int FPDF_PAGEOBJ_TEXT = 1;
constexpr int FPDF_PAGEOBJ_PATH = 2;
constexpr int FPDF_PAGEOBJ_FORM = 5;
constexpr int FPDF_SEGMENT_BEZIERTO = 1;
constexpr int FPDF_SEGMENT_MOVETO = 2;
constexpr int FPDF_TEXTRENDERMODE_FILL_STROKE = 2;
constexpr int FPDF_TEXTRENDERMODE_INVISIBLE = 3;
constexpr int FPDF_TEXTRENDERMODE_CLIP = 7;
constexpr int FPDF_ANNOT_LINK = 2;
constexpr int FPDF_ANNOT_FREETEXT = 3;
constexpr int FPDF_ANNOT_HIGHLIGHT = 9;
constexpr int FPDF_ANNOT_UNDERLINE = 10;
constexpr int FPDF_ANNOT_STRIKEOUT = 12;
constexpr int FPDF_ANNOT_POPUP = 16;
constexpr int FPDF_ANNOT_FLAG_HIDDEN = 2;
constexpr int FPDF_FORMFIELD_CHECKBOX = 2;
constexpr int FPDF_FORMFIELD_RADIOBUTTON = 3;
constexpr int FPDF_ANNOT_WIDGET = 20;
constexpr int FLAT_NORMALDISPLAY = 0;
constexpr int FLATTEN_SUCCESS = 1;

using Handle = std::unique_ptr<void, void (*)(void*)>;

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
  HUSHPAGE_PDFIUM(int, FPDF_DeviceToPage, void*, int, int, int, int, int, int, int, double*,
                  double*);
  HUSHPAGE_PDFIUM(int, FPDFPage_GetAnnotCount, void*);
  HUSHPAGE_PDFIUM(void*, FPDFPage_GetAnnot, void*, int);
  HUSHPAGE_PDFIUM(void, FPDFPage_CloseAnnot, void*);
  HUSHPAGE_PDFIUM(int, FPDFAnnot_GetSubtype, void*);
  HUSHPAGE_PDFIUM(int, FPDFPage_Flatten, void*, int);
  HUSHPAGE_PDFIUM(int, FPDFPage_CountObjects, void*);
  HUSHPAGE_PDFIUM(void*, FPDFPage_GetObject, void*, int);
  HUSHPAGE_PDFIUM(int, FPDFFormObj_CountObjects, void*);
  HUSHPAGE_PDFIUM(void*, FPDFFormObj_GetObject, void*, unsigned long);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetType, void*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_SetIsActive, void*, int);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_CountMarks, void*);
  HUSHPAGE_PDFIUM(void*, FPDFPageObj_GetMark, void*, unsigned long);
  HUSHPAGE_PDFIUM(int, FPDFPageObjMark_GetParamStringValue, void*, const char*, void*,
                  unsigned long, unsigned long*);
  HUSHPAGE_PDFIUM(int, FPDFPageObjMark_RemoveParam, void*, void*, const char*);
  HUSHPAGE_PDFIUM(int, FPDFTextObj_GetTextRenderMode, void*);
  HUSHPAGE_PDFIUM(void*, FPDFTextObj_GetFont, void*);
  HUSHPAGE_PDFIUM(void*, FPDFText_LoadPage, void*);
  HUSHPAGE_PDFIUM(void, FPDFText_ClosePage, void*);
  HUSHPAGE_PDFIUM(int, FPDFText_CountChars, void*);
  HUSHPAGE_PDFIUM(unsigned, FPDFText_GetUnicode, void*, int);
  HUSHPAGE_PDFIUM(void*, FPDFText_GetTextObject, void*, int);
  HUSHPAGE_PDFIUM(int, FPDFText_IsHyphen, void*, int);
  HUSHPAGE_PDFIUM(int, FPDFText_HasUnicodeMapError, void*, int);
  HUSHPAGE_PDFIUM(double, FPDFText_GetFontSize, void*, int);
  HUSHPAGE_PDFIUM(int, FPDFText_GetFontWeight, void*, int);
  HUSHPAGE_PDFIUM(unsigned long, FPDFText_GetFontInfo, void*, int, void*, unsigned long, int*);
  HUSHPAGE_PDFIUM(int, FPDFText_GetMatrix, void*, int, float*);
  HUSHPAGE_PDFIUM(int, FPDFText_GetCharOrigin, void*, int, double*, double*);
  HUSHPAGE_PDFIUM(int, FPDFText_GetCharBox, void*, int, double*, double*, double*, double*);
  HUSHPAGE_PDFIUM(int, FPDFText_GetLooseCharBox, void*, int, float*);
  HUSHPAGE_PDFIUM(int, FPDFAnnot_GetRect, void*, float*);
  HUSHPAGE_PDFIUM(int, FPDFAnnot_GetFlags, void*);
  HUSHPAGE_PDFIUM(std::size_t, FPDFAnnot_CountAttachmentPoints, void*);
  HUSHPAGE_PDFIUM(int, FPDFAnnot_GetAttachmentPoints, void*, std::size_t, float*);
  HUSHPAGE_PDFIUM(int, FPDFAnnot_GetFormFieldType, void*, void*);
  HUSHPAGE_PDFIUM(unsigned long, FPDFAnnot_GetStringValue, void*, const char*, void*,
                  unsigned long);
  HUSHPAGE_PDFIUM(void*, FPDFAnnot_GetLink, void*);
  HUSHPAGE_PDFIUM(void*, FPDFLink_GetAction, void*);
  HUSHPAGE_PDFIUM(unsigned long, FPDFAction_GetURIPath, void*, void*, void*, unsigned long);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetBounds, void*, float*, float*, float*, float*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetMatrix, void*, float*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetFillColor, void*, unsigned*, unsigned*, unsigned*, unsigned*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetStrokeColor, void*, unsigned*, unsigned*, unsigned*,
                  unsigned*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetStrokeWidth, void*, float*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetMarkedContentID, void*);
  HUSHPAGE_PDFIUM(void*, FPDFPageObj_GetClipPath, void*);
  HUSHPAGE_PDFIUM(int, FPDFClipPath_CountPaths, void*);
  HUSHPAGE_PDFIUM(int, FPDFClipPath_CountPathSegments, void*, int);
  HUSHPAGE_PDFIUM(void*, FPDFClipPath_GetPathSegment, void*, int, int);
  HUSHPAGE_PDFIUM(int, FPDFPath_GetDrawMode, void*, int*, int*);
  HUSHPAGE_PDFIUM(int, FPDFPath_CountSegments, void*);
  HUSHPAGE_PDFIUM(void*, FPDFPath_GetPathSegment, void*, int);
  HUSHPAGE_PDFIUM(int, FPDFPathSegment_GetPoint, void*, float*, float*);
  HUSHPAGE_PDFIUM(int, FPDFPathSegment_GetType, void*);
  HUSHPAGE_PDFIUM(int, FPDFFont_GetIsEmbedded, void*);
  HUSHPAGE_PDFIUM(void*, FPDFFont_GetGlyphPath, void*, unsigned, float);
  HUSHPAGE_PDFIUM(int, FPDFFont_GetGlyphWidth, void*, unsigned, float, float*);
  HUSHPAGE_PDFIUM(int, FPDFGlyphPath_CountGlyphSegments, void*);
  HUSHPAGE_PDFIUM(void*, FPDFGlyphPath_GetGlyphPathSegment, void*, int);
  HUSHPAGE_PDFIUM(int, FPDFPathSegment_GetClose, void*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_SetFillColor, void*, unsigned, unsigned, unsigned, unsigned);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_SetStrokeColor, void*, unsigned, unsigned, unsigned, unsigned);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetLineCap, void*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetLineJoin, void*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetDashCount, void*);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetDashArray, void*, float*, std::size_t);
  HUSHPAGE_PDFIUM(int, FPDFPageObj_GetDashPhase, void*, float*);
  HUSHPAGE_PDFIUM(int, FPDFPageObjMark_GetName, void*, void*, unsigned long, unsigned long*);
  HUSHPAGE_PDFIUM(void*, FPDF_StructTree_GetForPage, void*);
  HUSHPAGE_PDFIUM(void, FPDF_StructTree_Close, void*);
  HUSHPAGE_PDFIUM(int, FPDF_StructTree_CountChildren, void*);
  HUSHPAGE_PDFIUM(void*, FPDF_StructTree_GetChildAtIndex, void*, int);
  HUSHPAGE_PDFIUM(unsigned long, FPDF_StructElement_GetType, void*, void*, unsigned long);
  HUSHPAGE_PDFIUM(int, FPDF_StructElement_CountChildren, void*);
  HUSHPAGE_PDFIUM(void*, FPDF_StructElement_GetChildAtIndex, void*, int);
  HUSHPAGE_PDFIUM(int, FPDF_StructElement_GetChildMarkedContentID, void*, int);
  HUSHPAGE_PDFIUM(int, FPDF_StructElement_GetAttributeCount, void*);
  HUSHPAGE_PDFIUM(void*, FPDF_StructElement_GetAttributeAtIndex, void*, int);
  HUSHPAGE_PDFIUM(void*, FPDF_StructElement_Attr_GetValue, void*, const char*);
  HUSHPAGE_PDFIUM(int, FPDF_StructElement_Attr_GetNumberValue, void*, float*);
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
