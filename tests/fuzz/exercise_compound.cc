// The readers of Office files, mail, HTML and archives. The bytes stand for each kind of part in
// turn, since a fuzzer would hardly ever make a sound archive.

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "codecs/zip.h"
#include "formats/write_document.h"
#include "fuzz/exercise_parsers.h"
#include "hushpage/redact.h"
#include "sources/documents.h"
#include "sources/mail/rtf.h"
#include "sources/office/excel/number_format.h"
#include "sources/office/namespaces.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

void exercise_compound_file(const std::string& name, const std::string& content) {
  static const Redactor redactor({.detectors = {"none"}, .threads = 1, .terms = {"ZZ"}});
  TextBatch batch;
  batch.contents = {{name, content}};
  const std::optional<Error> error = redactor.redact_files(batch).front().error;
  // A text file has checks of its own.
  if (error && !name.ends_with(".csv")) {
    require(error->code() != ErrorCode::internal, error->what());
    require(std::string(error->what()).find("changed while") == std::string::npos,
            "both runs ask the same");
    require(std::string(error->what()).find("cannot be read again") == std::string::npos,
            error->what());
  }
  allow_refusal([&] {
    const auto no_pages = [](const sources::File&, sources::DocumentReader&) {
      return std::vector<Page>();
    };
    const Document document{name, sources::read_document({sources::Input::of_memory(content), name},
                                                         PictureMode::placeholder, no_pages, {})
                                      .pages};
    for (const Format format :
         {Format::markdown, Format::html, Format::json, Format::doctags, Format::text}) {
      const std::string text = write_document(document, format);
      require(valid_utf8(text) == text, "a document is UTF-8");
    }
  });
}

std::string relations_to(std::initializer_list<std::pair<const char*, const char*>> targets) {
  std::string xml = concat("<Relationships xmlns='", office::kRelationsUri, "'>");
  for (const auto& [type, target] : targets)
    xml += concat("<Relationship Id='", type, "' Type='x/", type, "' Target='", target, "'/>");
  return xml + "</Relationships>";
}

std::string part_of(const char* root, std::string_view content) {
  std::string xml = concat('<', root);
  std::set<std::string_view> prefixes = {"xml"};
  for (const office::Namespace& space : office::namespaces()) {
    if (prefixes.insert(space.prefix).second)
      xml += concat(" xmlns", space.prefix.empty() ? "" : ":", space.prefix, "='", space.usual_uri,
                    '\'');
  }
  return concat(xml, '>', content, "</", root, '>');
}

void exercise_package(const std::string& name, const std::string& folder, const std::string& main,
                      const char* root, std::string_view content) {
  codecs::ZipWriter archive;
  archive.add("[Content_Types].xml", "<Types/>");
  archive.add("_rels/.rels", relations_to({{"officeDocument", (folder + "/main.xml").c_str()}}));
  archive.add(folder + "/main.xml", main);
  archive.add(folder + "/own.xml", part_of(root, content));
  for (const char* other : {"/b.xml", "/c.xml"})
    archive.add(folder + other, part_of(root, content));
  archive.add(folder + "/_rels/main.xml.rels", relations_to({{"worksheet", "own.xml"},
                                                             {"slide", "own.xml"},
                                                             {"styles", "b.xml"},
                                                             {"numbering", "own.xml"},
                                                             {"chart", "c.xml"}}));
  archive.add(folder + "/_rels/own.xml.rels",
              relations_to({{"chart", "c.xml"}, {"table", "c.xml"}}));
  exercise_compound_file(name, archive.finish());
}

void exercise_texts(std::string_view bytes) {
  const std::string content(bytes);
  for (const char* name : {"a.html", "a.eml", "a.mbox", "a.md", "a.csv"})
    exercise_compound_file(name, content);
  exercise_compound_file("a.eml", "Content-Type: text/plain; format=flowed\nTo: " + content);
  exercise_compound_file("a.vcf", "BEGIN:VCARD\n" + content);
  allow_refusal([&] { mail::text_of_rtf(bytes); });
  allow_refusal([&] { mail::decompress_rtf("12345678LZFu1234" + content); });
  const office::NumberFormat format(valid_utf8(bytes));
  for (const double number : {0.0, -1.5, 30755.25, 1e300}) format.show(number, false);
}

}  // namespace

// Each run is slow, so the bytes go only to the readers that they could mean something to.
void exercise_compound(std::string_view bytes) {
  const auto has = [&](const char* tag) { return bytes.find(tag) != std::string_view::npos; };
  if (has("<w:")) {
    exercise_package("a.docx", "word",
                     part_of("w:document", concat("<w:body>", bytes, "</w:body>")), "w:styles",
                     bytes);
  } else if (has("<sheetData") || has("<definedName")) {
    exercise_package(
        "a.xlsx", "xl",
        part_of("workbook", concat("<sheets><sheet name='ZZ' r:id='worksheet'/></sheets>", bytes)),
        "worksheet", bytes);
  } else if (has("<p:") || has("<c:")) {
    exercise_package(
        "a.pptx", "ppt",
        part_of("p:presentation",
                "<p:sldIdLst><p:sldId r:id='slide'/></p:sldIdLst><p:sldSz cx='9' cy='9'/>"),
        "p:sld", bytes);
  } else {
    exercise_texts(bytes);
  }
}

}  // namespace hushpage
