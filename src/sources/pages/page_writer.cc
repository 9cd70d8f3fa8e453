#include "sources/pages/page_writer.h"

#include "base/fail.h"
#include "codecs/encoders.h"
#include "image/palette.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

class TiffWriter final : public ImageWriter {
 public:
  explicit TiffWriter(const AtomicFile& file) : file_(file) {}
  void add(const PageImage& page) override {
    with_context(concat("cannot write ", file_.path()), [&] {
      if (!tiff_) tiff_.emplace(file_.descriptor());
      tiff_->add(page.pixels, page.dpi);
    });
  }

 private:
  const AtomicFile& file_;
  std::optional<codecs::TiffWriter> tiff_;
};

class PictureWriter final : public ImageWriter {
 public:
  PictureWriter(ImageKind kind, const AtomicFile& file) : kind_(kind), file_(file) {}
  void add(const PageImage& page) override {
    constexpr int kJpegQuality = 90;
    if (page_count_++ > 0) fail(ErrorCode::input, "it holds several images; save each alone");
    if (kind_ == ImageKind::png) return file_.append(codecs::write_png(page.pixels, page.dpi));
    file_.append(kind_ == ImageKind::webp
                     ? codecs::write_webp(page.pixels, is_flat(page.pixels))
                     : codecs::write_jpeg(page.pixels, kJpegQuality, page.dpi));
  }

 private:
  ImageKind kind_;
  const AtomicFile& file_;
  int page_count_ = 0;
};

}  // namespace

PageImage draw_again(PageSource& source, const PageRecord& record, double dpi) {
  const Page& page = record.page;
  if (page.report.status == PageStatus::failed) {
    const bool has_size = source.is_scalable() && page.width >= 1 && page.height >= 1;
    return {Image(612, 792, 255), has_size ? page.width : 612, has_size ? page.height : 792};
  }
  // Reading the text wipes the faint traces of what is hidden.
  PageImage image =
      source.render(page.report.number - 1, {.dpi = dpi, .reads_text = record.has_hidden_text});
  if (std::abs(image.width - page.width) + std::abs(image.height - page.height) > 0.01)
    fail(ErrorCode::usage, "its findings give page ", page.report.number, " another size");
  image.layer = {};
  return image;
}

std::unique_ptr<ImageWriter> image_writer(ImageKind kind, const AtomicFile& file) {
  if (kind == ImageKind::tiff) return std::make_unique<TiffWriter>(file);
  return std::make_unique<PictureWriter>(kind, file);
}

std::string extension_for(std::optional<ImageKind> kind, const std::filesystem::path& input) {
  std::vector<std::string> fitting = {".jpg", ".jpeg"};
  if (!kind) return ".pdf";
  if (kind == ImageKind::png) fitting = {".png"};
  if (kind == ImageKind::webp) fitting = {".webp"};
  if (kind == ImageKind::tiff) fitting = {".tif", ".tiff"};
  const std::string own = input.extension();
  return std::ranges::count(fitting, lower_case(own)) > 0 ? own : fitting[0];
}

}  // namespace hushpage::pages
