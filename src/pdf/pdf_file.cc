#include "pdf/pdf_file.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/limits.h"
#include "pdf/annotations.h"
#include "pdf/copy/stored_objects.h"
#include "pdf/drawing.h"
#include "pdf/rebuild/probe.h"
#include "pdf/rebuild/rebuild.h"
#include "pdf/structure.h"
#include "pdf/visibility.h"
#include "pdf/write/content.h"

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

void hide_own_bars(const PdfiumLock& pdfium, void* page) {
  const std::u16string wanted(kBarMark.begin(), kBarMark.end());
  for (int i = pdfium->FPDFPage_CountObjects(page); i-- > 0;) {
    void* object = pdfium->FPDFPage_GetObject(page, i);
    std::array<char16_t, kBarMark.size() + 1> name{};
    unsigned long bytes = 0;
    pdfium->FPDFPageObjMark_GetName(pdfium->FPDFPageObj_GetMark(object, 0), name.data(),
                                    sizeof name, &bytes);
    if (name.data() == wanted) pdfium->FPDFPageObj_SetIsActive(object, 0);
  }
}

// For each text object that the page's own content makes.
std::vector<ShownText> shown_texts(const PdfiumLock& pdfium, const ConfirmedPage& page) {
  std::map<void*, ShownText> by_object;
  for (std::size_t i = page.text.glyphs.size(); i-- > 0;) {
    const Glyph& glyph = page.text.glyphs[i];
    ShownText& text = by_object.try_emplace(page.text.owners[i], ShownText{true}).first->second;
    if (glyph.visibility == Visibility::shown)
      text = {false, false, glyph.ink.centre().x, glyph.ink.centre().y};
  }
  std::vector<ShownText> texts;
  for (int i = 0, count = pdfium->FPDFPage_CountObjects(page.page); i < count; ++i) {
    void* object = pdfium->FPDFPage_GetObject(page.page, i);
    if (pdfium->FPDFPageObj_GetType(object) == FPDF_PAGEOBJ_TEXT)
      texts.push_back(by_object[object]);
  }
  return texts;
}

// qpdf's messages may quote the file.
template <typename Work>
auto with_qpdf(const Work& work) try {
  return work();
} catch (const Error&) {
  throw;
} catch (const std::runtime_error&) {
  fail(ErrorCode::input, "the file's structure is damaged");
} catch (const std::logic_error&) {
  fail(ErrorCode::input, "the file's structure is damaged");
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

  VectorPage rebuild(int index, const std::vector<Quad>& bars, double dpi) override {
    std::string probe = with_qpdf([&] { return probe_of(structure_->objects(), index); });
    VectorPage result;
    open_and_draw(index, {.dpi = dpi, .reads_text = true},
                  [&](const PdfiumLock& pdfium, const ConfirmedPage& page) {
                    result = rebuild_page(pdfium, page, std::move(probe), bars);
                  });
    return result;
  }

  CopiedPage copy(int index, bool drops_hidden_text) override {
    CopiedPage copied{.drops_hidden_text = drops_hidden_text};
    std::vector<ShownText> texts;
    open_and_draw(index, {.reads_text = true, .reads_annotations = false},
                  [&](const PdfiumLock& pdfium, const ConfirmedPage& page) {
                    copied.to_display = page.objects.to_display;
                    texts = shown_texts(pdfium, page);
                  });
    copied.stored = with_qpdf(
        [&] { return stored_page(structure_->objects(), index, texts, drops_hidden_text); });
    return copied;
  }

  std::vector<StoredObject> stored_objects(const std::vector<std::int64_t>& ids,
                                           bool drops_invisible_text) override {
    std::vector<StoredObject> objects;
    objects.reserve(ids.size());
    for (const std::int64_t id : ids) {
      objects.push_back(with_qpdf(
          [&] { return stored_object(structure_->objects(), id, drops_invisible_text); }));
    }
    return objects;
  }

 private:
  /// Gets the page while it is loaded.
  using Use = std::function<void(const PdfiumLock&, const ConfirmedPage&)>;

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
  PageImage open_and_draw(int index, const Rendering& rendering, const Use& use = {}) const {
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
    if (!rendering.draws_bars) hide_own_bars(pdfium, page.get());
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
    PageText text =
        read_text(pdfium, page.get(), objects, tags, {0, 0, result.width, result.height});
    confirm_text(
        pdfium, objects, text,
        [&] { return draw_page(pdfium, page.get(), nullptr, size.first, size.second); }, result);
    if (use) use(pdfium, {page.get(), objects, text, result});
    TextLayer& layer = result.layer;
    layer.glyphs = std::move(text.glyphs);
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
