#include "pdf/tags.h"

#include "base/limits.h"

namespace hushpage::pdf {
namespace {

class TagReader {
 public:
  TagReader(const PdfiumLock& pdfium, PageTags& result) : pdfium_(pdfium), result_(result) {}

  // `owner` is the tag that the element lies in, if any.
  void read(void* element, int owner, std::size_t depth) {
    if (element == nullptr || depth > limits::kNesting) return;
    const std::string type = type_of(element);
    const bool is_in_cell = owner != kNoIndex && result_.tags[owner].table != kNoIndex;
    const bool is_row = !is_in_cell && type == "TR";
    if (!is_in_cell) owner = open(element, type, owner);
    for (int i = 0, count = pdfium_->FPDF_StructElement_CountChildren(element); i < count; ++i) {
      void* child = pdfium_->FPDF_StructElement_GetChildAtIndex(element, i);
      const int content_id = pdfium_->FPDF_StructElement_GetChildMarkedContentID(element, i);
      if (content_id >= 0) result_.by_content_id[content_id] = owner != kNoIndex ? owner : add({});
      // PDFium gives only elements with content on this page, so an empty cell is null.
      if (is_row && child == nullptr) add({.table = table_, .row = rows_ - 1});
      read(child, owner, depth + 1);
    }
  }

 private:
  int add(const Tag& tag) {
    result_.tags.push_back(tag);
    return static_cast<int>(result_.tags.size()) - 1;
  }

  std::string type_of(void* element) const {
    std::array<char16_t, 16> name{};
    pdfium_->FPDF_StructElement_GetType(element, name.data(), sizeof name);
    return {name.begin(), std::ranges::find(name, 0)};
  }

  std::size_t span_of(void* cell, const char* name) const {
    float span = 1;
    for (int i = pdfium_->FPDF_StructElement_GetAttributeCount(cell); i-- > 0;) {
      void* attributes = pdfium_->FPDF_StructElement_GetAttributeAtIndex(cell, i);
      pdfium_->FPDF_StructElement_Attr_GetNumberValue(
          pdfium_->FPDF_StructElement_Attr_GetValue(attributes, name), &span);
    }
    return span >= 1 && span <= Tag::kWidestSpan ? static_cast<std::size_t>(span) : 1;
  }

  // Gives the tag of the element's content.
  int open(void* element, const std::string& type, int owner) {
    if (type == "Table") {
      ++table_;
      rows_ = 0;
    }
    if (type == "TR") ++rows_;
    if ((type == "TD" || type == "TH") && table_ != kNoIndex && rows_ > 0)
      return add({0, table_, rows_ - 1, span_of(element, "RowSpan"), span_of(element, "ColSpan")});
    if (type.size() == 2 && type[0] == 'H' && type[1] >= '1' && type[1] <= '6')
      return add({type[1] - '0'});
    return type == "P" || type == "LI" || type == "Caption" ? add({}) : owner;
  }

  const PdfiumLock& pdfium_;
  PageTags& result_;
  int table_ = kNoIndex;
  std::size_t rows_ = 0;
};

}  // namespace

PageTags tags_of(const PdfiumLock& pdfium, void* page) {
  PageTags result;
  const Handle tree(pdfium->FPDF_StructTree_GetForPage(page), pdfium->FPDF_StructTree_Close);
  TagReader reader(pdfium, result);
  for (int i = 0, count = pdfium->FPDF_StructTree_CountChildren(tree.get()); i < count; ++i)
    reader.read(pdfium->FPDF_StructTree_GetChildAtIndex(tree.get(), i), kNoIndex, 0);
  return result;
}

}  // namespace hushpage::pdf
