#include "pdf/pdf_file.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/limits.h"
#include "pdf/annotations.h"
#include "pdf/structure.h"
#include "pdf/visibility.h"

namespace hushpage {

// PDFium looks for the header in the first kilobyte. A web server's notices may be longer.
constexpr std::size_t kUsualPreamble = 1024;
constexpr std::size_t kLatestHeader = 65'536;

namespace pdf {
namespace {

constexpr std::uint8_t kWhite = 255;

// Rounds up as pypdfium2 does, so that docling's pages and ours are the same pixels.
std::pair<int, int> pixel_size(double width, double height, double dpi) {
  const double wanted = dpi / 72;
  const double scale = std::min({wanted, std::sqrt(limits::kRenderPixels / (width * height)),
                                 limits::kImageSide / std::max(width, height)});
  const auto pixels = [&](double points) {
    return static_cast<int>(
        std::max(scale < wanted ? std::floor(points * scale) : std::ceil(points * scale), 1.0));
  };
  return {pixels(width), pixels(height)};
}

// `form` may be null.
Image draw_page(const PdfiumLock& pdfium, void* page, void* form, int width, int height) {
  Image pixels(width, height, kWhite);
  const Handle bitmap(
      pdfium->FPDFBitmap_CreateEx(width, height, FPDFBitmap_BGR, pixels.bytes.data(), width * 3),
      pdfium->FPDFBitmap_Destroy);
  if (!bitmap) fail(ErrorCode::input, "PDFium cannot draw a page of this size");
  constexpr int kFlags = FPDF_ANNOT | FPDF_REVERSE_BYTE_ORDER;
  if (form != nullptr) pdfium->FORM_OnAfterLoadPage(page, form);
  pdfium->FPDF_RenderPageBitmap(bitmap.get(), page, 0, 0, width, height, 0, kFlags);
  if (form != nullptr) {
    pdfium->FPDF_FFLDraw(form, bitmap.get(), page, 0, 0, width, height, 0, kFlags);
    pdfium->FORM_OnBeforeClosePage(page, form);
  }
  return pixels;
}

class PdfFile final : public PageSource {
 public:
  PdfFile(Bytes file, std::string password)
      : file_(std::move(file)), password_(std::move(password)) {
    bool is_dynamic = false;
    {
      const PdfiumLock pdfium;
      // One --password serves a whole folder, so a file that needs none must still open.
      if (load(pdfium, "")) password_.clear();
      const Handle document = open(pdfium);
      page_count_ = pdfium->FPDF_GetPageCount(document.get());
      is_dynamic = pdfium->FPDF_GetFormType(document.get()) == FORMTYPE_XFA_FULL;
    }
    check_page_count(page_count_);
    structure_.emplace(file_, password_);
    if (is_dynamic || structure_->needs_rendering()) {
      fail(ErrorCode::input,
           "it is a dynamic XFA form, whose content only Adobe's viewers can draw. ",
           "Print it to a new PDF there.");
    }
    if (std::string copy = structure_->without_inheritance(); !copy.empty())
      file_ = Bytes(std::move(copy));
  }

  int page_count() const override { return page_count_; }
  bool is_scalable() const override { return true; }
  std::vector<Attachment> attachments() const override {
    std::vector<Attachment> attachments;
    for (auto& [name, content] : structure_->attachments())
      attachments.push_back({name, std::move(content)});
    return attachments;
  }

  PageImage draw(int index, const Rendering& rendering) override {
    PageImage page = open_and_draw(index, rendering);
    // Decoding every image again is slow, so that is done only when nothing was drawn.
    const std::vector<std::uint8_t>& bytes = page.pixels.bytes;
    const bool is_empty =
        std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == kWhite; });
    if (structure_->has_broken_content(index) ||
        (is_empty && structure_->has_broken_image(index))) {
      if (is_empty) fail(ErrorCode::input, "the page's content is damaged");
      page.damage = "part of the page's content is damaged";
    }
    return page;
  }

 private:
  Handle load(const PdfiumLock& pdfium, const std::string& password) const {
    return {pdfium->FPDF_LoadMemDocument64(file_.data(), file_.size(), password.c_str()),
            pdfium->FPDF_CloseDocument};
  }

  Handle open(const PdfiumLock& pdfium) const {
    if (Handle document = load(pdfium, password_)) return document;
    const unsigned long error = pdfium->FPDF_GetLastError();
    if (error == FPDF_ERR_PASSWORD) {
      fail(ErrorCode::password,
           password_.empty() ? "it needs a password. Pass --password or set HUSHPAGE_PASSWORD."
                             : "the password is wrong");
    }
    fail(ErrorCode::input, error == FPDF_ERR_SECURITY ? "its kind of encryption is not supported"
                                                      : "the PDF is damaged or ends early");
  }

  // The document is opened for each page, since PDFium keeps every stream that it has read.
  PageImage open_and_draw(int index, const Rendering& rendering) const {
    const PdfiumLock pdfium;
    const Handle document = open(pdfium);
    FormFillInfo form_info;
    const bool has_form = pdfium->FPDF_GetFormType(document.get()) != FORMTYPE_NONE;
    const Handle form(
        has_form ? pdfium->FPDFDOC_InitFormFillEnvironment(document.get(), &form_info) : nullptr,
        pdfium->FPDFDOC_ExitFormFillEnvironment);
    const auto load_page = [&] {
      Handle loaded(pdfium->FPDF_LoadPage(document.get(), index), pdfium->FPDF_ClosePage);
      if (!loaded) fail(ErrorCode::input, "the page is damaged or missing");
      return loaded;
    };
    Handle page = load_page();

    const double unit = structure_->user_unit(index);
    PageImage result{{},
                     pdfium->FPDF_GetPageWidthF(page.get()) * unit,
                     pdfium->FPDF_GetPageHeightF(page.get()) * unit};
    if (!std::isnormal(result.width * result.height))
      fail(ErrorCode::input, "the page has no area");
    const std::pair<int, int> size = pixel_size(result.width, result.height, rendering.dpi);
    result.pixels = draw_page(pdfium, page.get(), form.get(), size.first, size.second);
    if (!rendering.reads_text) return result;

    const Annotations annotations =
        annotations_of(pdfium, document.get(), form.get(), page.get(),
                       display_transform(pdfium, page.get(), result.width, result.height));
    // What was typed into a form is text only once it is part of the page.
    if (rendering.reads_annotations && annotations.has_typed_text &&
        pdfium->FPDFPage_Flatten(page.get(), FLAT_NORMALDISPLAY) == FLATTEN_SUCCESS) {
      page.reset();
      page = load_page();
    }
    PageObjects objects = objects_of(pdfium, page.get(), result.width, result.height);
    PageTags tags = tags_of(pdfium, page.get());
    confirm_text(
        pdfium, objects,
        read_text(pdfium, page.get(), objects, tags, {0, 0, result.width, result.height}),
        [&] { return draw_page(pdfium, page.get(), nullptr, size.first, size.second); }, result);
    TextLayer& layer = result.layer;
    layer.drawings = std::move(objects.drawings);
    for (const Box& box : annotations.pictures)
      layer.drawings.push_back({Drawing::Kind::shape, box});
    layer.check_boxes = annotations.check_boxes;
    layer.tags = std::move(tags.tags);
    mark_glyphs(annotations, layer);
    return result;
  }

  Bytes file_;
  std::string password_;

  int page_count_ = 0;
  std::optional<Structure> structure_;
};

}  // namespace
}  // namespace pdf

bool is_pdf(std::string_view content) {
  const std::size_t header = content.substr(0, kLatestHeader).find("%PDF-");
  if (header <= kUsualPreamble || header == std::string_view::npos) return header <= kUsualPreamble;
  // So late, it could be the header of a PDF within an archive or a mail.
  return content.substr(0, header).find('\0') == std::string_view::npos &&
         content.substr(content.size() - kUsualPreamble).find("%%EOF") != std::string_view::npos;
}

std::unique_ptr<PageSource> open_pdf(const Bytes& file, const std::string& password) {
  const std::size_t header = file.view().substr(0, kLatestHeader).find("%PDF-");
  const bool is_late = header > kUsualPreamble && header != std::string_view::npos;
  return std::make_unique<pdf::PdfFile>(
      is_late ? Bytes(std::string(file.view().substr(header))) : file, password);
}

}  // namespace hushpage
