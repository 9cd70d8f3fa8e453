#include "fuzz/exercise_parsers.h"

#include <algorithm>

#include "checkpoint/safetensors.h"
#include "codecs/stored_image.h"
#include "formats/docling_json.h"
#include "formats/doctags.h"
#include "formats/html_blocks.h"
#include "formats/writers.h"
#include "jobs/page_selection.h"
#include "models/granite_docling/loop_guard.h"
#include "pdf/copy/stored_objects.h"
#include "pdf/rebuild/probe.h"
#include "pdf/structure.h"
#include "pdf/write/writer.h"
#include "sources/pages/findings_file.h"
#include "sources/pages/kept_text.h"
#include "sources/pages/new_pages.h"
#include "sources/sandboxed/compound_members.h"
#include "sources/sandboxed/pages.h"
#include "text/unicode.h"
#include "tokenizer/byte_level_bpe.h"
#include "tokenizer/word_level.h"

namespace hushpage {
namespace {

// No tag and no markup of ours has this character, so it stands for a page's text.
std::ptrdiff_t count_marks(std::string_view text) { return std::ranges::count(text, '\x01'); }

void exercise_writers(const Document& document) {
  for (const std::string& out : {write_markdown(document), write_html(document),
                                 write_text(document), write_doctags(document)}) {
    require(valid_utf8(out) == out, "every export is UTF-8");
  }
  require(write_html(document).find("<script") == std::string::npos, "text stays text in HTML");
}

void exercise_doctags(std::string_view bytes) {
  const Document document = parse_doctags(bytes);
  exercise_writers(document);
  require(count_marks(write_text(document)) >= count_marks(bytes), "no text is lost");
  require(count_marks(write_html(document)) >= count_marks(bytes), "no text is lost in HTML");
  require(count_marks(write_text(parse_doctags(write_doctags(document)))) >= count_marks(bytes),
          "no text is lost in DocTags");
  require(write_text(parse_docling_json(write_docling_json(document))) == write_text(document),
          "JSON holds the same text");
}

void exercise_findings(std::string_view bytes) {
  static const pii::Policy policy = pii::Policy::load("default");
  constexpr const char* kHash =  // The seed's.
      "e451b3eecc17dc0d158920ae7ea6dd1ee4e305258d15a94d8fb315eb3017a551";
  ScratchFile scratch;
  pages::PageStore pages(scratch);
  const pages::FileFindings file = pages::read_findings_file(bytes, kHash, policy, pages);
  for (std::size_t i = 0; i < pages.size(); ++i) {
    const pages::PageRecord record = pages.at(i);
    std::vector<pages::Removal> removals;
    for (const pages::Finding& finding : file.findings) {
      if (finding.page == record.page.report.number) removals.push_back({&finding, "[GONE]"});
    }
    const pages::Cover cover = cover_of(record, removals);
    for (const pages::Removal& removal : removals) {
      for (const std::size_t word : removal.finding->words)
        require(cover.takers[word].has_value(), "each word of a finding goes");
    }
    pdf::pdf_of(pages::picture_page({record, removals, cover, {Image(2, 2), 100, 100}}));
    const Document document{"", {clean_page(record, cover, removals)}};
    exercise_writers(document);
    write_docling_json(document);
  }
}

// The bytes are a page's content.
void exercise_content(std::string_view bytes) {
  const pdf::Structure file(
      Bytes(concat("%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
                   "2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj\n"
                   "3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<<>>>> endobj\n"
                   "4 0 obj <</Length ",
                   bytes.size(), ">> stream\n", bytes,
                   "\nendstream endobj\ntrailer <</Root 1 0 R/Size 5>>\n")),
      "");
  // Further objects would be for qpdf to parse.
  if (bytes.find("obj") != bytes.npos || bytes.find("trailer") != bytes.npos) return;
  pdf::probe_of(file.objects(), 0);
  const StoredPage page =
      pdf::stored_page(file.objects(), 0, {{false, false}, {}, {true}, {false, false}}, true);
  std::size_t done = 0;
  for (const StoredPage::Text& text : page.texts) {
    require(done <= text.begin && text.begin < text.end, "a page's texts are in order");
    done = text.end;
  }
  require(done <= page.content.bytes.size(), "a page's texts lie in its content");
}

}  // namespace

void exercise_answers(std::string_view bytes) {
  const auto answer = [&] {
    sandbox::Message message = sandbox::Message::of(Image(2, 1), Image(2, 1));
    message.fields = bytes;
    return message;
  };
  allow_refusal([message = answer()]() mutable { sources::take_page(message); });
  allow_refusal([message = answer()]() mutable { sources::take_passage(message); });
  allow_refusal([message = answer()]() mutable {
    exercise_writers({"", sources::take_pages(message)});
  });
}

void exercise_parsers(std::string_view bytes) {
  exercise_answers(bytes);
  exercise_text_parsers(bytes);
  allow_refusal([&] { exercise_doctags(bytes); });
  allow_refusal([&] { exercise_findings(bytes); });
  allow_refusal([&] {
    Document document{"", {{{1}, 100, 100}}};
    parse_html_blocks(bytes, {0, 0, 100, 100}, document.pages[0]);
    exercise_writers(document);
    parse_docling_json(write_docling_json(document));
  });
  allow_refusal([&] { WordLevel(bytes).encode_template("a\n\n<b>"); });
  allow_refusal([&] {
    const Document document = parse_docling_json(bytes);
    exercise_writers(document);
    write_docling_json(document);
  });
  allow_refusal([&] { exercise_content(bytes); });
  allow_refusal([&] { codecs::stored_png(Bytes(concat("\x89PNG\r\n\x1A\n", bytes))); });
  allow_refusal([&] { parse_safetensors(Bytes(std::string(bytes))); });
  allow_refusal([&] { ByteLevelBpe(bytes).encode_template("a <b> 1"); });
  allow_refusal([&] { PageSelection(bytes).pages_of(9); });

  granite_docling::DocTagsLoopGuard guard;
  for (std::size_t count = 1; !bytes.empty(); ++count) {
    const std::string_view piece = bytes.substr(0, std::min(bytes.find('>'), bytes.size() - 1) + 1);
    require(guard.push(piece).value_or(0) <= count, "a loop keeps only tokens that were written");
    bytes.remove_prefix(piece.size());
  }
}

}  // namespace hushpage
