"""Our exports against docling-core, and against a Markdown renderer."""

import json
import random
from html.parser import HTMLParser
from pathlib import Path

import pytest
from docling_core.types.doc import DoclingDocument, ImageRef, TableCell, TableData
from docling_core.types.doc.document import DocTagsDocument
from markdown_it import MarkdownIt
from PIL import Image
from support.program import ROOT, convert, noise

BOX = "<loc_10><loc_20><loc_30><loc_40>"
WELL_FORMED = """<doctag><page_header>@Running head</page_header>
<title>@A title</title>
<section_header_level_2>@2.1 R&D_costs</section_header_level_2>
<text>@First line
second line, 3 < 4 and a*b</text>
<ordered_list><list_item>@one</list_item><list_item>@two</list_item></ordered_list>
<unordered_list><list_item>@dash</list_item></unordered_list>
<checkbox_selected>@yes</checkbox_selected><checkbox_unselected>@no</checkbox_unselected>
<formula>@a _ { 1 } < b</formula>
<code>@<_Python_>print("```")</code>
<otsl>@<fcel>Name<fcel>Sum<lcel><nl><fcel>a|b<fcel>1,200<fcel>5%<nl><ucel><fcel>3.5<ecel><nl>\
<caption>@Table 1</caption></otsl>
<chart>@<bar_chart><fcel>x<fcel>y<nl><fcel>1<fcel>2<nl></chart>
<picture>@<logo><caption>@Figure 1</caption></picture>
<footnote>@A note</footnote>
</doctag>""".replace("@", BOX)


def export(content, to="md"):
    return convert("-", "--to", to, stdin=content.encode()).stdout


def loaded_by_docling(doctags):
    pages = DocTagsDocument.from_doctags_and_image_pairs([doctags], [Image.new("RGB", (500, 500))])
    return DoclingDocument.load_from_doctags(pages)


def our_document(content):
    return DoclingDocument.model_validate_json(export(content, "json"))


def located_items(document):
    items = [*document.texts, *document.tables, *document.pictures, *document.key_value_items]
    return sorted(
        (item.label, getattr(item, "text", ""), item.prov[0].bbox.as_tuple()) for item in items
    )


def test_well_formed_doctags_give_what_docling_gives():
    theirs = loaded_by_docling(WELL_FORMED)
    ours = our_document(WELL_FORMED)
    assert located_items(ours) == located_items(theirs)
    assert export(WELL_FORMED) == theirs.export_to_markdown() == ours.export_to_markdown()
    assert export(theirs.model_dump_json(by_alias=True)) == theirs.export_to_markdown()
    assert located_items(loaded_by_docling(export(WELL_FORMED, "doctags"))) == located_items(theirs)


def test_docling_loads_what_its_own_loader_cannot():
    seed = (ROOT / "tests/fuzz/seeds/page.doctags").read_text()
    ragged = (
        "<otsl><loc_9><loc_9><loc_1><loc_9><fcel>a<fcel>b<nl><fcel>c<ucel><nl><fcel>d<nl><fcel>cut"
    )
    document = our_document(seed.replace("</doctag>", f"<paragraph>kept</paragraph>{ragged}"))
    markdown = document.export_to_markdown()
    for part in ("1. a\n    - x `y`", "kept", "| cut", "CCO"):
        assert part in markdown
    assert [cell.text for cell in document.key_value_items[0].graph.cells] == ["K", "V"]


def test_tables_are_laid_out_as_docling_does():
    words = [
        "",
        "7",
        "-1.5",
        "1,234",
        "1,234.5",
        "12,34",
        "1e5",
        ".5",
        "True",
        "nan",
        "x",
        "Größe",
        " pad ",
        "p < 0.05",
    ]
    generator = random.Random(1)
    document = DoclingDocument(name="tables")
    for _ in range(300):
        rows, columns, headers = (generator.randint(low, 4) for low in (1, 1, 0))
        vocabulary = generator.sample(words, 3)
        cells = [
            TableCell(
                text=generator.choice(vocabulary),
                start_row_offset_idx=row,
                end_row_offset_idx=row + 1,
                start_col_offset_idx=column,
                end_col_offset_idx=column + 1,
                column_header=(row < headers) != (generator.random() < 0.1),
            )
            for row in range(rows)
            for column in range(columns)
        ]
        document.add_table(TableData(num_rows=rows, num_cols=columns, table_cells=cells))
    ours = export(document.model_dump_json(by_alias=True))
    assert ours.split("\n\n") == document.export_to_markdown().split("\n\n")


class Shown(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html.split("<body>")[-1])

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "text",
    [
        *(
            "vector<int>",
            "<a@b.com>",
            "<script>alert(1)</script>",
            "<img src=x onerror=y>",
            "<!-- x -->",
        ),
        *("![x](http://example.com/t.png)", "[x](javascript:y)", "[1]: http://example.com"),
        *("2*3*4", "`a`", "# 5", "```", "---", "a|b", "<title>x</title> y"),
    ],
)
def test_text_stays_text_in_every_export(text):
    blocks = "<text>@%</text><section_header_level_1>@%</section_header_level_1>"
    blocks += "<unordered_list><list_item>@%</list_item></unordered_list>"
    blocks += "<otsl>@<ched>h<nl><fcel>%<nl><caption>@%</caption></otsl>"
    doctags = blocks.replace("@", BOX).replace("%", text)
    structure = {"p", "h2", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    markdown = MarkdownIt("commonmark").enable("table").render(export(doctags))
    for shown in (Shown(markdown), Shown(export(doctags, "html"))):
        assert shown.tags <= structure | {"section", "figure", "figcaption"}
        assert shown.text.count(text) == 5
    assert export(doctags, "text").count(text) == 5
    document = our_document(export(doctags, "doctags"))
    assert [item.text for item in document.texts] == [text] * 4
    assert document.tables[0].data.table_cells[1].text == text


def test_a_formula_cannot_carry_markup():
    markdown = export(f"<formula>{BOX}<script>x</script> ![a](b)</formula>")
    assert Shown(MarkdownIt("commonmark").render(markdown)).tags == {"p"}


def test_running_headers_are_left_out_of_markdown_only():
    for to in ("md", "html", "json", "doctags", "text"):
        assert ("Running head" in export(WELL_FORMED, to)) == (to != "md")


def test_line_ends_and_a_byte_order_mark_change_nothing():
    for content in (WELL_FORMED, export(WELL_FORMED, "json")):
        assert export("\ufeff\n" + content.replace("\n", "\r\n")) == export(content)


def test_pictures_are_placeholders_embedded_or_beside_the_file():
    document = DoclingDocument(name="a")
    document.add_picture(image=ImageRef.from_pil(noise(), dpi=72))
    Path("my scan.json").write_text(document.model_dump_json(by_alias=True))
    assert convert("my scan.json").stdout == "<!-- image -->"
    embedded = convert("my scan.json", "--image-export-mode", "embedded").stdout
    assert embedded == f"![Image]({document.pictures[0].image.uri})"

    convert("my scan.json", "--pictures", "referenced", "--to", "md", "--to", "html", "-o", "out")
    (picture,) = Path("out/my scan_artifacts").iterdir()
    assert Image.open(picture).tobytes() == noise().tobytes()
    for name in ("my scan.md", "my scan.html"):
        assert f"my%20scan_artifacts/{picture.name}" in Path("out", name).read_text()


def test_a_json_file_cannot_plant_a_script_or_a_remote_picture():
    document = json.loads((ROOT / "tests/fuzz/seeds/document.json").read_text())
    document["texts"][1]["hyperlink"] = "javascript:alert(1)"
    document["pictures"][0]["image"]["uri"] = "https://example.com/track.png"
    for to in ("md", "html"):
        out = convert(
            "-", "--to", to, "--pictures", "embedded", stdin=json.dumps(document).encode()
        )
        assert "javascript" not in out.stdout
        assert "example.com" not in out.stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"name": "Oren Secret"}', "not a DoclingDocument"),
        ('{"name": "Oren Secret', "not valid JSON"),
        ('{"schema_name": "DoclingDocument", "version": "2.0.0"}', "schema version"),
        (
            '{"schema_name": "DoclingDocument", "version": "1.0.0", '
            '"body": {"children": [{"$ref": "#/Secret"}]}}',
            "not a valid",
        ),
    ],
)
def test_bad_json_is_refused_without_being_quoted(content, cause):
    message = convert("-", stdin=content.encode(), code=3).stderr
    assert cause in message
    assert "Secret" not in message


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [("content_layer", "Body", "content_layer"), ("text", 5, "#/texts/1")],
)
def test_a_wrong_value_is_named_and_hides_no_text(key, value, cause):
    document = json.loads((ROOT / "tests/fuzz/seeds/document.json").read_text())
    document["texts"][1][key] = value
    assert cause in convert("-", stdin=json.dumps(document).encode(), code=3).stderr


def test_real_exports_equal_doclings_markdown(corpus):
    paths = sorted((corpus / "exports").glob("*.json"))
    assert paths
    for path in paths:
        expected = path.with_suffix(".md").read_text()
        assert convert(path).stdout == expected, path.name
        assert our_document(path.read_text()).export_to_markdown() == expected, path.name


def test_real_doctags_hold_doclings_items(corpus):
    for name in ("01030000000083", "01030000000111", "barchart", "doc_with_kv", "page_with_pic"):
        doctags = (corpus / f"doctags/{name}.dt").read_text()
        assert located_items(our_document(doctags)) == located_items(loaded_by_docling(doctags)), (
            name
        )


def test_every_goldens_text_becomes_a_valid_document(corpus):
    for path in (corpus / "goldens").glob("*.json"):
        golden = json.loads(path.read_text())
        markdown = our_document(golden["text"]).export_to_markdown()
        assert export(golden["text"]) == markdown, path.name
