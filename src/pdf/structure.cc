#include "pdf/structure.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "pdf/qpdf.h"

namespace hushpage::pdf {
namespace {

// A filter that qpdf lacks (JBIG2, JPEG 2000, fax) is left undone, and counts as sound.
bool is_broken(QPDFObjectHandle stream) {
  if (!stream.isStream()) return true;
  Pl_Discard discard;
  bool was_filtered = false;
  return !stream.pipeStreamData(&discard, &was_filtered, 0, qpdf_dl_all, true);
}

class LimitedText final : public Pipeline {
 public:
  LimitedText() : Pipeline("attachment", nullptr) {}

  void write(const unsigned char* bytes, std::size_t size) override {
    if (text.size() + size > limits::kMarkupBytes) throw std::length_error("too long");
    text.append(bytes, bytes + size);
  }
  void finish() override {}

  std::string text;
};

std::string content_of(QPDFObjectHandle stream) {
  if (!stream.isStream()) fail(ErrorCode::input, "the PDF holds only a link to it");
  LimitedText content;
  bool was_filtered = false;
  if (!stream.pipeStreamData(&content, &was_filtered, 0, qpdf_dl_specialized, true) ||
      !was_filtered) {
    fail(ErrorCode::input, "it is damaged, or larger than the limit of ",
         limits::kMarkupBytes >> 20U, " MiB");
  }
  return std::move(content.text);
}

bool inherits_and_has_typed_text(const QPDFObjectHandle& dictionary) {
  QPDFPageObjectHelper page(dictionary);
  const auto is_inherited = [&](const char* key) {
    return !page.getObjectHandle().hasKey(key) && !page.getAttribute(key, false).isNull();
  };
  return (is_inherited("/MediaBox") || is_inherited("/CropBox") || is_inherited("/Resources")) &&
         !(page.getAnnotations("/Widget").empty() && page.getAnnotations("/FreeText").empty());
}

}  // namespace

Structure::Structure(const Bytes& file, const std::string& password)
    : file_(file), pdf_(std::make_shared<QPDF>()) {
  try {
    pdf_->setSuppressWarnings(true);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed too.
    pdf_->processMemoryFile("input", file.view().data(), file.size(), password.c_str());
  } catch (const std::exception&) {
    pdf_.reset();
  }
}

QPDF& Structure::objects() const {
  if (!pdf_) fail(ErrorCode::input, "the file's structure is damaged");
  return *pdf_;
}

template <typename Result, typename Read>
Result Structure::read_page(int page, Result fallback, const Read& read) const {
  try {
    return pdf_ ? read(pdf_->getAllPages().at(page)) : fallback;
  } catch (const std::exception&) {
    return fallback;
  }
}

bool Structure::needs_rendering() const {
  return read_page(0, false, [&](const QPDFObjectHandle&) {
    QPDFObjectHandle flag = pdf_->getRoot().getKey("/NeedsRendering");
    return flag.isBool() && flag.getBoolValue();
  });
}

double Structure::user_unit(int page) const {
  return read_page(page, 1.0, [](QPDFObjectHandle dictionary) {
    constexpr double kLargest = 75'000;  // The format's own limit.
    QPDFObjectHandle unit = dictionary.getKey("/UserUnit");
    return unit.isNumber() && unit.getNumericValue() > 0
               ? std::min(unit.getNumericValue(), kLargest)
               : 1.0;
  });
}

std::vector<std::pair<std::string, std::function<std::string()>>> Structure::attachments() const {
  std::vector<std::pair<std::string, std::function<std::string()>>> files;
  std::set<QPDFObjGen> seen;
  const auto add = [&](QPDFObjectHandle file) {
    const std::string name =
        file.isDictionary() ? QPDFFileSpecObjectHelper(file).getFilename() : "";
    QPDFObjectHandle stream =
        file.isDictionary() ? QPDFFileSpecObjectHelper(file).getEmbeddedFileStream() : file;
    if (!stream.isStream() || seen.insert(stream.getObjGen()).second)
      files.emplace_back(name.empty() ? "unnamed" : name, [stream] { return content_of(stream); });
  };
  read_page(0, false, [&](const QPDFObjectHandle&) {
    for (const auto& entry : QPDFEmbeddedFileDocumentHelper(*pdf_).getEmbeddedFiles())
      add(entry.second->getObjectHandle());
    for (const QPDFObjectHandle& page : pdf_->getAllPages()) {
      for (auto& annotation : QPDFPageObjectHelper(page).getAnnotations("/FileAttachment"))
        add(annotation.getObjectHandle().getKey("/FS"));
    }
    return true;
  });
  return files;
}

std::string Structure::without_inheritance() {
  return read_page(0, std::string(), [&](const QPDFObjectHandle&) {
    const std::vector<QPDFObjectHandle>& pages = pdf_->getAllPages();
    if (std::none_of(pages.begin(), pages.end(), inherits_and_has_typed_text)) return std::string();
    pdf_->pushInheritedAttributesToPage();
    return saved_copy(*pdf_);
  });
}

bool Structure::has_broken_content(int page) const {
  return read_page(page, false, [](QPDFObjectHandle dictionary) {
    QPDFObjectHandle contents = dictionary.getKey("/Contents");
    if (contents.isArray()) {
      const std::vector<QPDFObjectHandle> parts = contents.getArrayAsVector();
      return std::any_of(parts.begin(), parts.end(), is_broken);
    }
    // A reference to a lost object reads as null. In qpdf 11.3 it is still indirect, but later
    // only its key tells it from a page that has no content.
    constexpr bool kHidesLostObjects = 100 * QPDF_MAJOR_VERSION + QPDF_MINOR_VERSION > 1103;
    const bool is_named = contents.isIndirect() || !contents.isNull() ||
                          (kHidesLostObjects && dictionary.getDictAsMap().count("/Contents") > 0);
    return is_named && is_broken(contents);
  });
}

bool Structure::has_broken_image(int page) const {
  return read_page(page, false, [](const QPDFObjectHandle& dictionary) {
    bool found = false;
    QPDFPageObjectHelper(dictionary)
        .forEachXObject(true, [&](QPDFObjectHandle& object, QPDFObjectHandle&, const std::string&) {
          found = found || is_broken(object);
        });
    return found;
  });
}

}  // namespace hushpage::pdf
