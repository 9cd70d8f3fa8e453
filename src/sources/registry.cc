#include "sources/registry.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/fail.h"
#include "codecs/image_file.h"
#include "formats/docling_json.h"
#include "formats/doctags.h"
#include "pdf/pdf_file.h"
#include "sources/mail/encoded_mail.h"
#include "sources/pages/paged_file.h"
#include "sources/text/text_source.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kHeadBytes = std::size_t{64} << 10;
constexpr const char* kPageFormats = "PDF, PNG, JPEG, TIFF, WebP or HEIC";
constexpr const char* kTextFormats = "text, Markdown, CSV, JSON, JSON Lines, XML or HTML";

// What a file is known by.
struct Probe {
  explicit Probe(const File& file)
      : input(file.input),
        head(input.read(0, kHeadBytes)),
        extension(lower_case(valid_utf8(file.name.extension().string()))) {}

  bool has(std::size_t at, std::initializer_list<std::string_view> marks) const {
    return at <= head.size() && std::ranges::any_of(marks, [&](std::string_view mark) {
             return std::string_view(head).substr(at).starts_with(mark);
           });
  }
  bool is_named(std::initializer_list<std::string_view> extensions) const {
    return std::ranges::count(extensions, extension) > 0;
  }
  bool is_zip() const { return has(0, {"PK\3\4", "PK\5\6"}); }
  // The names of a ZIP's first entries are in its head.
  bool is_zip_with(std::string_view entry) const {
    return is_zip() && head.find(entry) != std::string::npos;
  }

  const Input& input;
  std::string head, extension;
};

// A web server's notices may precede a PDF, but a text may also speak of one.
bool is_pdf_file(const Probe& file) {
  static const RE2 kLateHeader(R"(%PDF-\d\.\d(?s:.){0,200}\d 0 obj)", RE2::Latin1);
  const std::size_t header = file.head.find("%PDF-");
  if (header == std::string::npos) return false;
  if (header == 0 || file.is_named({".pdf"})) return true;
  return !file.is_zip() && !file.is_named({".md", ".markdown", ".json", ".jsonl", ".ndjson"}) &&
         RE2::PartialMatch(file.head, kLateHeader);
}

struct FileType {
  const char* name;  // As in "it is ...".
  bool (*matches)(const Probe&);
  const Adapter* adapter = nullptr;  // Without one, it is refused.
  const char* way_round = "";
};

constexpr const char* kSaveAsPng = " Save it as PNG.";
constexpr const char* kSaveAsPdf = " Export it as PDF or as text.";

// The first that matches decides. Content comes before names.
constexpr FileType kFileTypes[] = {
    {"an AVIF picture",
     [](const Probe& f) {
       return f.has(4, {"ftypavif", "ftypavis"});
     },
     nullptr, kSaveAsPng},
    {"a picture", [](const Probe& f) { return image_kind_of(f.head).has_value(); },
     &pages::kAdapter},
    {"a GIF picture",
     [](const Probe& f) {
       return f.has(0, {"GIF87a", "GIF89a"});
     },
     nullptr, kSaveAsPng},
    {"a BMP picture", [](const Probe& f) { return f.has(0, {"BM"}) && f.has(15, {"\0\0\0"sv}); },
     nullptr, kSaveAsPng},
    {"a JPEG 2000 picture",
     [](const Probe& f) {
       return f.has(0, {"\0\0\0\x0CjP  "sv, "\xFF\x4F\xFF\x51"});
     },
     nullptr, kSaveAsPng},
    {"an EPS or PostScript file",
     [](const Probe& f) {
       return f.has(0, {"%!PS", "\xC5\xD0\xD3\xC6"});
     },
     nullptr, kSaveAsPdf},
    {"an RTF document", [](const Probe& f) { return f.has(0, {"{\\rtf"}); }, nullptr, kSaveAsPdf},
    {"a Word document", [](const Probe& f) { return f.is_zip_with("word/document"); }, nullptr,
     kSaveAsPdf},
    {"an Excel workbook", [](const Probe& f) { return f.is_zip_with("xl/work"); }, nullptr,
     " Export it as CSV."},
    {"a PowerPoint presentation",
     [](const Probe& f) { return f.is_zip_with("ppt/presentation") || f.is_zip_with("ppt/slide"); },
     nullptr, kSaveAsPdf},
    {"an OpenDocument file",
     [](const Probe& f) { return f.is_zip_with("mimetypeapplication/vnd.oasis"); }, nullptr,
     kSaveAsPdf},
    {"a ZIP archive", [](const Probe& f) { return f.is_zip(); }, nullptr,
     " Unpack it, and name its folder."},
    {"an older or encrypted Office file, or an Outlook message",
     [](const Probe& f) { return f.has(0, {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"}); }, nullptr,
     kSaveAsPdf},
    {"a mail with encoded parts",
     [](const Probe& f) { return is_mail(f.head, f.extension) && has_encoded_parts(f.input); },
     nullptr, " Print it to PDF, and save its attachments."},
    {"a PDF", is_pdf_file, &pages::kAdapter},
    {"an SVG picture", [](const Probe& f) { return f.is_named({".svg"}); }, nullptr, kSaveAsPng},
    {"empty", [](const Probe& f) { return f.head.empty() && names_pages(f.extension); }},
    {"named as a PDF or a picture, but its content is none that can be read",
     [](const Probe& f) { return names_pages(f.extension); }},
    {"text", [](const Probe&) { return true; }, &kTextAdapter},
};

const FileType& type_of(const File& file) {
  const Probe probe(file);
  return *std::ranges::find_if(kFileTypes,
                               [&](const FileType& type) { return type.matches(probe); });
}

}  // namespace

const Adapter& adapter_for(const File& file) {
  const FileType& type = type_of(file);
  if (type.adapter == nullptr) {
    fail(ErrorCode::input, "it is ", type.name, ". A file must be ", kTextFormats, "; or ",
         kPageFormats, ".", type.way_round);
  }
  return *type.adapter;
}

void require_text(const File& file) {
  if (const FileType& type = type_of(file); type.adapter != &kTextAdapter)
    fail(ErrorCode::input, "it is ", type.name, ". This command reads ", kTextFormats, ".");
}

std::unique_ptr<PageSource> open_pages(const Bytes& file, const std::string& password,
                                       const char* others) {
  if (file.size() == 0) fail(ErrorCode::input, "it is empty");
  const FileType& type = type_of({Input::of_memory(file.view())});
  if (type.adapter == nullptr)
    fail(ErrorCode::input, "it is ", type.name, ", not a ", kPageFormats, " file", others);
  if (auto image = open_image(file)) return image;
  if (is_pdf(file.view())) return open_pdf(file, password);
  fail(ErrorCode::input, "it is not a ", kPageFormats, " file", others);
}

bool is_converted_document(std::string_view content) {
  return is_doctags(content) || is_json_object(content);
}

bool names_pages(const std::string& extension) {
  constexpr std::string_view kExtensions[] = {".pdf",  ".png",  ".jpg",  ".jpeg", ".jfif", ".tif",
                                              ".tiff", ".webp", ".heic", ".heif", ".gif",  ".avif",
                                              ".bmp",  ".jp2",  ".jxl",  ".eps",  ".psd",  ".ico",
                                              ".pbm",  ".pgm",  ".ppm",  ".xpm"};
  return std::ranges::count(kExtensions, lower_case(valid_utf8(extension))) > 0;
}

bool is_known_extension(const std::string& extension) {
  constexpr std::string_view kText[] = {"",      ".txt",   ".log", ".md",   ".csv", ".tsv",
                                        ".json", ".jsonl", ".xml", ".html", ".htm", ".eml"};
  return names_pages(extension) || std::ranges::count(kText, lower_case(valid_utf8(extension))) > 0;
}

}  // namespace hushpage::sources
