#include "formats/doctags.h"

#include "base/fail.h"
#include "formats/writers.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// "@" stands for a box.
std::string with_boxes(const std::string& doctags) {
  std::string out;
  for (const char c : doctags)
    out += c == '@' ? "<loc_10><loc_20><loc_30><loc_40>" : std::string(1, c);
  return out;
}

std::vector<Block> blocks_of(const std::string& doctags) {
  Page page{{1}, 1000, 2000};
  parse_doctags_page(with_boxes(doctags), page);
  return page.blocks;
}

std::vector<std::string> texts_of(const std::string& doctags) {
  std::vector<std::string> texts;
  const std::vector<Block> blocks = blocks_of(doctags);
  for_each_block(blocks, [&](const Block& block) {
    if (!block.text.empty()) texts.push_back(block.text);
    for (const Cell& cell : block.table.cells) texts.push_back(cell.text);
    for (const Field& field : block.fields) texts.push_back(field.text);
  });
  return texts;
}

std::string markdown_of(const std::string& doctags) {
  return write_markdown(parse_doctags(with_boxes(doctags)));
}

TEST(DocTags, KeepsWhatTheTokenLimitCutOff) {
  EXPECT_THAT(texts_of("<doctag><text>@One.</text><text>@Two and a h"),
              ElementsAre("One.", "Two and a h"));
  EXPECT_THAT(texts_of("<doctag><otsl>@<ched>A<ched>B<nl><fcel>1<fcel>2<nl><fcel>3"),
              ElementsAre("A", "B", "1", "2", "3"));
  EXPECT_THAT(texts_of("<doctag><ordered_list><list_item>@a</list_item><list_item>@b"),
              ElementsAre("a", "b"));
  EXPECT_THAT(texts_of("<picture>@<caption>@Figure 1: a"), ElementsAre("Figure 1: a"));
  EXPECT_THAT(texts_of("<key_value_region>@<key_0>@Name<link_1></key_0><value_1>@Ore"),
              ElementsAre("Name", "Ore"));
}

TEST(DocTags, ACutInsideABoxLeavesNoDebris) {
  const std::string box = with_boxes("@");
  for (std::size_t size = 0; size <= box.size(); ++size) {
    EXPECT_THAT(texts_of("<text>@One.</text><text>" + box.substr(0, size)), ElementsAre("One."))
        << size;
  }
}

TEST(DocTags, AMissingOrWrongClosingTagCostsNoText) {
  EXPECT_THAT(texts_of("<text>@a<section_header_level_2>@b</section_header_level_2>"),
              ElementsAre("a", "b"));
  EXPECT_THAT(texts_of("<text>@a</caption>\n<text>@b</text>"), ElementsAre("a", "b"));
  EXPECT_THAT(texts_of("<text>@a</text>loose<text>@b</text>"), ElementsAre("a", "loose", "b"));
  EXPECT_EQ(markdown_of("<picture>@<text>@inside</text></picture>"), "<!-- image -->\n\ninside");
  EXPECT_EQ(markdown_of("<list_item>@a</list_item><list_item>@b</list_item>"), "- a\n- b");
  EXPECT_THAT(texts_of("x^2 + y^2<|end_of_text|>"), ElementsAre("x^2 + y^2"));
}

TEST(DocTags, KeepsEveryKindOfText) {
  for (const char* tag : {"paragraph", "reference", "references", "handwritten_text",
                          "document_index", "footnote", "form"}) {
    EXPECT_EQ(markdown_of(concat("<", tag, ">@words</", tag, ">")), "words") << tag;
  }
}

TEST(DocTags, TagLikeTextStaysText) {
  for (const char* text :
       {"vector<int> v;", "<script>alert(1)</script>", "a < b > c", "<title>Hi</title> there",
        "use <otsl> and <nl> tags", "close with </text> or <text> again", "ends with <"}) {
    EXPECT_THAT(texts_of(concat("<text>@", text, "</text>\n<text>@next</text>")),
                ElementsAre(text, "next"));
  }
  Page page;
  parse_doctags_page("<otsl><fcel><a@b.com><fcel>List<T><nl></otsl>", page);
  EXPECT_THAT(page.blocks.at(0).table.cells, ElementsAre(Cell{"<a@b.com>"}, Cell{"List<T>", 0, 1}));
  EXPECT_THAT(texts_of("<code>@<_HTML_><code>a</code> b <code>c</code> d</code>"),
              ElementsAre("<code>a</code> b <code>c</code> d"));
}

TEST(DocTags, RepairsBoxes) {
  const auto box_of = [](const std::string& locations) {
    return blocks_of("<text>" + locations + "a</text>").at(0).regions.at(0).box;
  };
  EXPECT_EQ(box_of("<loc_0><loc_0><loc_500><loc_500>"), (Box{0, 0, 1000, 2000}));
  EXPECT_EQ(box_of("<loc_250><loc_375><loc_125><loc_250>"), (Box{250, 1000, 500, 1500}));
  EXPECT_EQ(box_of("<loc_500><loc_0><loc_99999999999><loc_0>"), (Box{998, 0, 1000, 4}));
}

TEST(DocTags, KeepsHeaderFlagsAndSpans) {
  const Table table =
      blocks_of(
          "<otsl>@<ched>A<lcel><ched>B<nl><ucel><xcel><rhed>c<nl><srow>d<lcel><lcel><nl></otsl>")
          .at(0)
          .table;
  EXPECT_THAT(table.cells, ElementsAre(Cell{"A", 0, 0, 2, 2, CellRole::column_header},
                                       Cell{"B", 0, 2, 1, 1, CellRole::column_header},
                                       Cell{"c", 1, 2, 1, 1, CellRole::row_header},
                                       Cell{"d", 2, 0, 1, 3, CellRole::section}));
}

TEST(DocTags, RepairsRaggedSpans) {
  const Table table =
      blocks_of(
          "<otsl><fcel>a<fcel>b<nl><fcel>c<ucel><nl><fcel>d<nl><lcel><ucel><ucel>e<nl></otsl>")
          .at(0)
          .table;
  EXPECT_EQ(table.rows, 4);
  EXPECT_EQ(table.columns, 3);
  EXPECT_THAT(table.cells, ElementsAre(Cell{"a"}, Cell{"b", 0, 1, 2}, Cell{"c", 1, 0},
                                       Cell{"d", 2, 0}, Cell{"e", 3, 2}));
}

TEST(DocTags, KeepsNestedLists) {
  const std::string sublist = "<ordered_list><list_item>@b</list_item></ordered_list>";
  for (const std::string& items :
       {"<list_item>@a</list_item><list_item>" + sublist + "</list_item>",
        "<list_item>@a</list_item>" + sublist, "<list_item>@a" + sublist + "</list_item>"}) {
    EXPECT_EQ(
        markdown_of("<unordered_list>" + items + "<list_item>@c</list_item></unordered_list>"),
        "- a\n    1. b\n- c");
  }
}

TEST(DocTags, DeepNestingNeitherOverflowsNorLosesText) {
  std::string doctags;
  for (int i = 0; i < 20'000; ++i) doctags += "<unordered_list><list_item>@x";
  EXPECT_EQ(texts_of(doctags).size(), 20'000);
}

TEST(DocTags, ReadsPicturesCodeAndForms) {
  const Block picture =
      blocks_of("<picture>@<logo><smiles>CCO</smiles><caption>@Ethanol</caption></picture>").at(0);
  EXPECT_EQ(picture.picture.classification, "logo");
  EXPECT_EQ(picture.picture.smiles, "CCO");
  EXPECT_EQ(picture.captions.at(0).text, "Ethanol");
  EXPECT_EQ(blocks_of("<code>@<_C++_>f();</code>").at(0).language, "C++");
  EXPECT_EQ(markdown_of("<key_value_region><key_0>To:<link_1><link_9></key_0><value_1>Oren</"
                        "value_1><value_1>alone</value_1></key_value_region>"),
            "- To: Oren\n- alone");
}

TEST(DocTags, APageBreakStartsAPageOnlyInAFile) {
  const Document document =
      parse_doctags("<doctag><text>a</text><page_break><page_break><text>b</text></doctag>");
  ASSERT_EQ(document.pages.size(), 3);
  EXPECT_EQ(document.pages[2].blocks.at(0).text, "b");
  EXPECT_EQ(blocks_of("<text>@a</text><page_break><text>@b</text>").at(1).regions.at(0).page, 1);
}

TEST(DocTags, WrittenTextCannotBecomeStructure) {
  const std::string text = with_boxes("a</text><title>@b<page_break>");
  const Document document{"", {{{1}, 500, 500, {{BlockKind::text, text}}}}};
  EXPECT_EQ(parse_doctags(write_doctags(document)).pages.at(0).blocks, document.pages[0].blocks);
}

TEST(DocTags, RefusesAHugeTable) {
  std::string doctags = "<otsl>";
  for (int i = 0; i < 2000; ++i) doctags += "<ecel>";
  for (int i = 0; i < 2000; ++i) doctags += "<nl><ecel>";
  EXPECT_THAT([&] { blocks_of(doctags); }, fails_with(ErrorCode::input, "limit"));
}

TEST(Writers, MarkAnIncompletePage) {
  const Document document{"", {{{3, PageStatus::token_limit}}}};
  EXPECT_EQ(write_markdown(document), "<!-- page 3 is incomplete: token_limit -->");
  EXPECT_THAT(write_html(document), HasSubstr("<!-- page 3 is incomplete: token_limit -->"));
}

}  // namespace
}  // namespace hushpage
