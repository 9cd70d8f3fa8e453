#include "sources/registry.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/fail.h"
#include "codecs/image_file.h"
#include "formats/docling_json.h"
#include "formats/doctags.h"
#include "pdf/pdf_file.h"
#include "sources/compound/compound_source.h"
#include "sources/html/web_page.h"
#include "sources/mail/cards.h"
#include "sources/mail/encoded_mail.h"
#include "sources/mail/mailbox.h"
#include "sources/mail/message.h"
#include "sources/office/office.h"
#include "sources/pages/paged_file.h"
#include "sources/sandboxed/compound.h"
#include "sources/sandboxed/pages.h"
#include "sources/tables/key_path.h"
#include "sources/text/piece.h"
#include "sources/text/text_source.h"
#include "sources/zip/archive.h"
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
        extension(lower_case(valid_utf8(file.name.extension().string()))),
        format(file.text.format) {}

  bool has(std::size_t at, std::initializer_list<std::string_view> marks) const {
    return at <= head.size() && std::ranges::any_of(marks, [&](std::string_view mark) {
             return std::string_view(head).substr(at).starts_with(mark);
           });
  }
  bool is_named(std::initializer_list<std::string_view> extensions) const {
    return std::ranges::count(extensions, extension) > 0;
  }
  bool is_zip() const { return has(0, {"PK\3\4", "PK\5\6"}); }
  bool is_compound_file() const { return has(0, {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"}); }
  bool is_office(std::string_view kind) const {
    if (!office_extension)
      office_extension = is_zip() || is_compound_file() ? contents_of(input).extension : "";
    return office_extension == kind;
  }
  // A compound file has the names of its streams in UTF-16.
  bool has_stream(std::u16string_view name) const {
    return is_compound_file() &&
           input.whole().view().find(std::string_view(reinterpret_cast<const char*>(name.data()),
                                                      2 * name.size())) != std::string_view::npos;
  }
  // Without what may stand before a text's first word.
  bool starts_with(std::string_view word) const {
    return lower_case(valid_utf8(trim(without_byte_order_mark(head)).substr(0, word.size()))) ==
           word;
  }

  const Input& input;
  std::string head, extension;
  std::optional<TextFormat> format;
  mutable std::optional<std::string> office_extension;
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

// A text that only starts as a mail does, and needs no decoding, stays a text.
bool is_message(const Probe& file) {
  return file.is_named({".eml", ".mht", ".mhtml"}) ||
         (starts_as_mail(file.head) && has_encoded_parts(file.input));
}

bool is_mailbox(const Probe& file) {
  if (file.is_named({".mbox", ".mbx"})) return true;
  return file.has(0, {"From "}) && starts_as_mail(file.head) &&
         (file.is_named({"", ".eml"}) || has_encoded_parts(file.input));
}

bool is_web_page(const Probe& file) {
  // So that UTF-16 reads as ASCII.
  std::string start = file.head.substr(0, 4096);
  std::erase_if(start, [](char byte) { return byte == '\0' || byte == '\xFE' || byte == '\xFF'; });
  return file.format.value_or(format_of(file.extension, start, false)) == TextFormat::html;
}

template <const char* Extension>
std::vector<std::string> always(const File& file, const PageOptions&) {
  const std::string own = file.name.extension();
  return {lower_case(own) == Extension ? own : Extension};
}

std::vector<std::string> card_extension(const File& file, const PageOptions&) {
  return {Probe(file).starts_with("begin:vcard") ? ".vcf" : ".ics"};
}

constexpr char kDocx[] = ".docx";
constexpr char kXlsx[] = ".xlsx";
constexpr char kPptx[] = ".pptx";
constexpr char kZip[] = ".zip";
constexpr char kEml[] = ".eml";
constexpr char kMbox[] = ".mbox";
constexpr Adapter kWord = {open_compound, always<kDocx>, false, &office::kWordFormat};
constexpr Adapter kExcel = {open_compound, always<kXlsx>, false, &office::kExcelFormat};
constexpr Adapter kPowerPoint = {open_compound, always<kPptx>, false, &office::kPowerPointFormat};
constexpr Adapter kArchive = {open_compound, always<kZip>, false, &kArchiveFormat};
constexpr Adapter kMessage = {open_compound, always<kEml>, false, &mail::kMessageFormat};
constexpr Adapter kMailbox = {open_compound, always<kMbox>, false, &mail::kMailboxFormat};
constexpr Adapter kCards = {open_compound, card_extension, false, &mail::kCardsFormat};
constexpr Adapter kWebPage = {open_compound, own_extension, true, &kWebPageFormat};

struct FileType {
  const char* name;  // As in "it is ...".
  bool (*matches)(const Probe&);
  const Adapter* adapter = nullptr;  // Without one, it is refused.
  const char* way_round = "";
};

constexpr const char* kSaveAsPng = " Save it as PNG.";
constexpr const char* kSaveAsOffice = " Save it as DOCX, XLSX or PPTX, or export it as PDF.";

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
     nullptr, " Export it as PDF."},
    {"an RTF document", [](const Probe& f) { return f.has(0, {"{\\rtf"}); }, nullptr,
     kSaveAsOffice},
    {"an OpenDocument file",
     [](const Probe& f) { return f.is_zip() && f.has(30, {"mimetypeapplication/vnd.oasis"}); },
     nullptr, kSaveAsOffice},
    {"a Word document", [](const Probe& f) { return f.is_office(kDocx); }, &kWord},
    {"an Excel workbook", [](const Probe& f) { return f.is_office(kXlsx); }, &kExcel},
    {"a PowerPoint presentation", [](const Probe& f) { return f.is_office(kPptx); }, &kPowerPoint},
    {"a binary Excel workbook, or another kind of Office file",
     [](const Probe& f) { return f.is_office(".bin"); }, nullptr, kSaveAsOffice},
    {"an archive that is named as a document, but holds none that can be read",
     [](const Probe& f) {
       return f.is_zip() && f.is_named({kDocx, kXlsx, kPptx, ".odt", ".ods", ".odp", ".pages",
                                        ".numbers", ".key", ".xps", ".epub"});
     },
     nullptr, kSaveAsOffice},
    {"a ZIP archive", [](const Probe& f) { return f.is_zip(); }, &kArchive},
    {"an Outlook message", [](const Probe& f) { return f.is_office(".msg"); }, &kMessage},
    {"an encrypted Office file", [](const Probe& f) { return f.has_stream(u"EncryptedPackage"); },
     nullptr, " Save a copy without its password."},
    {"an older Office file, such as DOC, XLS or PPT",
     [](const Probe& f) { return f.is_compound_file(); }, nullptr, kSaveAsOffice},
    {"an Outlook data file (PST or OST)", [](const Probe& f) { return f.has(0, {"!BDN"}); },
     nullptr, " Export its messages as MSG, EML or MBOX."},
    {"an archive other than ZIP",
     [](const Probe& f) {
       return f.has(0, {"7z\xBC\xAF", "Rar!\x1A", "\x1F\x8B", "\xFD\x37zXZ"}) ||
              f.has(257, {"ustar\0"sv, "ustar  "});
     },
     nullptr, " Unpack it, and name its folder."},
    {"encrypted with PGP", [](const Probe& f) { return f.has(0, {"-----BEGIN PGP MESSAGE"}); },
     nullptr, " Decrypt it first."},
    {"a mailbox", is_mailbox, &kMailbox},
    {"a mail", is_message, &kMessage},
    {"a text with an encoded mail pasted into it",
     [](const Probe& f) { return holds_mail(f.head) && has_encoded_parts(f.input); }, nullptr,
     " Save the mail by itself, as EML."},
    {"a calendar or a contact",
     [](const Probe& f) {
       return f.starts_with("begin:vcalendar") || f.starts_with("begin:vcard");
     },
     &kCards},
    {"a PDF", is_pdf_file, &pages::kAdapter},
    {"an SVG picture", [](const Probe& f) { return f.is_named({".svg"}); }, nullptr, kSaveAsPng},
    {"empty", [](const Probe& f) { return f.head.empty() && names_binary(f.extension); }},
    {"named as a PDF or a picture, but its content is none that can be read",
     [](const Probe& f) { return names_pages(f.extension); }},
    {"named as an Office file, a message or an archive, but its content is none",
     [](const Probe& f) { return names_binary(f.extension) || f.is_named({".msg"}); }, nullptr,
     " If it is text, rename it."},
    {"a web page", is_web_page, &kWebPage},
    {"text", [](const Probe&) { return true; }, &kTextAdapter},
};

const FileType& type_of(const File& file) {
  const Probe probe(file);
  return *std::ranges::find_if(kFileTypes,
                               [&](const FileType& type) { return type.matches(probe); });
}

}  // namespace

const Adapter& adapter_for(const File& file) {
  if (file.is_body) return kTextAdapter;
  const FileType& type = type_of(file);
  if (type.adapter != nullptr) return *type.adapter;
  const std::string formats = concat(" A file must be ", kTextFormats, "; ", kPageFormats,
                                     "; or DOCX, XLSX, PPTX, EML, MSG, MBOX or ZIP.");
  fail(ErrorCode::input, "it is ", type.name, ".", type.way_round, file.is_nested ? "" : formats);
}

void require_text(const File& file) {
  const FileType& type = type_of(file);
  const bool is_plain_mail = (type.adapter == &kMessage || type.adapter == &kMailbox) &&
                             !Probe(file).is_compound_file() && !has_encoded_parts(file.input);
  if (type.adapter != &kTextAdapter && type.adapter != &kWebPage && type.adapter != &kCards &&
      !is_plain_mail)
    fail(ErrorCode::input, "it is ", type.name, ". This command reads ", kTextFormats, ".");
}

std::unique_ptr<PageSource> open_pages(const Bytes& file, const std::string& password) {
  if (file.size() == 0) fail(ErrorCode::input, "it is empty");
  const File unnamed{Input::of_memory(file.view())};
  const FileType& type = type_of(unnamed);
  if (type.adapter == nullptr || type.adapter->compound != nullptr)
    fail(ErrorCode::input, "it is ", type.name, ", not a ", kPageFormats, " file");
  if (image_kind_of(file.view()) || is_pdf(file.view()))
    return open_pages_in_worker(file, password);
  fail(ErrorCode::input, "it is not a ", kPageFormats, " file");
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

bool names_binary(const std::string& extension) {
  return names_pages(extension) || is_one_of(extension, " .docx .xlsx .pptx .zip ");
}

bool is_known_extension(const std::string& extension) {
  return extension.empty() || names_binary(extension) ||
         is_one_of(extension,
                   " .txt .log .md .csv .tsv .json .jsonl .xml .html .htm .eml .msg .mbox .ics "
                   ".vcf .docm .dotx .xlsm .xltx .pptm .ppsx .potx .mht ");
}

}  // namespace hushpage::sources
