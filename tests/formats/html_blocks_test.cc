#include "formats/html_blocks.h"

#include "formats/docling_json.h"
#include "formats/writers.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

using testing::HasSubstr;
using testing::Not;

Document read(const std::string& html) {
  Document document{"", {{{1}, 200, 100}}};
  parse_html_blocks(html, {0, 0, 200, 100}, document.pages[0]);
  return document;
}

std::string block(const std::string& label, const std::string& content) {
  return "<div data-bbox=\"100 200 900 400\" data-label=\"" + label + "\">" + content + "</div>\n";
}

TEST(HtmlBlocks, BecomeEveryKindOfBlock) {
  const Document document =
      read(block("Page-Header", "Draft") + block("Section-Header", "<h2>Terms</h2>") +
           block("Text", "<p>Pay\n <b>now</b>, <math>x<y</math></p><p>A &amp; B</p>") +
           block("List-Group", "<ol><li>one<ul><li>inner</li></ul></li><li>two</li></ol>") +
           block("Equation-Block", "<math display=\"block\">a^2</math>") +
           block("Figure", "<img alt=\"A cat\" src=\"x\">") +
           block("Code-Block", "<pre>if a:\n  b</pre>") +
           block("Form", "<input type=\"checkbox\" checked> Yes"));
  EXPECT_EQ(write_markdown(document),
            "## Terms\n\nPay **now**, $x< y$\n\nA &amp; B\n\n1. one\n    - inner\n2. "
            "two\n\n$$a^2$$\n\n<!-- image -->\n\nA cat\n\n"
            "```\nif a:\n  b\n```\n\n☑ Yes");
  EXPECT_THAT(write_text(document), HasSubstr("Draft"));
  EXPECT_EQ(document.pages[0].blocks[1].regions, (std::vector<Region>{{1, {20, 20, 180, 40}}}));
  EXPECT_EQ(write_text(parse_docling_json(write_docling_json(document))), write_text(document));
}

TEST(HtmlBlocks, TablesKeepTheirSpansWithinBounds) {
  const Table table =
      read(
          block("Table", "<table><tr><th colspan=\"2\">A<tr><td rowspan=\"99999\">B<td>C<tr><td>D"))
          .pages[0]
          .blocks[0]
          .table;
  EXPECT_EQ(table, (Table{3,
                          2,
                          {{"A", 0, 0, 1, 2, CellRole::column_header},
                           {"B", 1, 0, 2, 1},
                           {"C", 1, 1},
                           {"D", 2, 1}}}));
}

TEST(HtmlBlocks, HostileMarkupStaysText) {
  const std::string text = "<script>alert(1)</script> vector<int> <a@b.com> a<b and c>d <!-- e -->";
  const Document document =
      read(block("Text", text + "<a href=\"javascript:f\" onclick=\"g\">!</a>"));
  EXPECT_EQ(document.pages[0].blocks[0].text, text + "!");
  for (const std::string& out : {write_html(document), write_markdown(document)}) {
    EXPECT_THAT(out, Not(testing::ContainsRegex("<script|javascript|onclick")));
  }
}

TEST(HtmlBlocks, NoTextIsLostToBadNestingOrACut) {
  std::string deep;
  for (int i = 0; i < 1000; ++i) deep += "<div data-label=\"Text\">";
  const std::string text =
      write_text(read("before<div data-bbox=\"9 x\">open" + block("Text", "inner") +
                      "</div></div>after" + deep + "deep <b>cut"));
  for (const char* word : {"before", "open", "inner", "after", "deep", "cut"})
    EXPECT_THAT(text, HasSubstr(word));
}

TEST(HtmlBlocks, PersianKeepsItsOrderAndGetsItsDirection) {
  const std::string line = "PDF را می\u200Cخوانم و ۱۲ بار";
  const Document document = read(block("Text", line) + block("Text", "Done"));
  EXPECT_EQ(write_markdown(document), "<div dir=\"rtl\">\n\n" + line + "\n\n</div>\n\nDone");
  EXPECT_THAT(write_html(document), HasSubstr("<div dir=\"rtl\"><p>" + line + "</p></div>"));
}

}  // namespace
}  // namespace hushpage
