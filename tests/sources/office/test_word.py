"""DOCX, with a string planted in each place where Word keeps text."""

import io
import json
from pathlib import Path

import docx
import pytest
from docling_core.types.doc import DoclingDocument
from docx.shared import Inches
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from support.office import (
    OFFICE,
    Package,
    Plants,
    libreoffice,
    picture_with,
    redacted,
    text_in,
    zipped,
)
from support.pages import poppler_text
from support.program import convert, hushpage
from support.text import RULES

MAIN = "word/document.xml"
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
A = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
C = 'xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"'
DGM = 'xmlns:dgm="http://schemas.openxmlformats.org/drawingml/2006/diagram"'
DSP = 'xmlns:dsp="http://schemas.microsoft.com/office/drawing/2008/diagram"'
BY = 'w:id="9" w:date="2024-01-01T00:00:00Z" w:author='


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, look=""):
    return f"<w:p><w:pPr>{look}</w:pPr>{''.join(runs)}</w:p>"


def field(code, result, data=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    code = f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return mark("begin", data) + code + mark("separate", "") + run(result) + mark("end", "")


def graphic(uri, content):
    return (
        '<w:r><w:drawing><wp:inline><wp:extent cx="2000000" cy="1000000"/>'
        f'<wp:docPr id="7" name="x"/><a:graphic {A}><a:graphicData uri="{uri}">{content}'
        "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )


def with_body(*paragraphs, document=None):
    package = Package(document or docx.Document())
    package.put_before(MAIN, "<w:sectPr", "".join(paragraphs))
    return package


def planted_text(plants):
    hidden, shown = plants.hidden, plants.shown
    split = shown("split")
    box = "<w:txbxContent>{}</w:txbxContent>".format
    return [
        paragraph(run("Write to " + split[:4]), run(split[4:9], "<w:b/>"), run(split[9:] + ".")),
        paragraph(
            f'<w:del {BY}"{hidden("author")}"><w:r><w:delText>{hidden("deleted")}</w:delText>',
            f'</w:r></w:del><w:moveFrom {BY}"a">{run(hidden("moved"))}</w:moveFrom>',
            f'<w:ins {BY}"{hidden("inserter")}">{run("Inserted " + shown("inserted"))}</w:ins>',
            run(" bold", f'<w:b/><w:rPrChange {BY}"{hidden("changer")}"><w:rPr/></w:rPrChange>'),
        ),
        paragraph(
            run(hidden("vanish"), "<w:vanish/>"),
            run(hidden("styled"), '<w:rStyle w:val="Secret"/>'),
            run(hidden("white"), '<w:color w:val="FFFFFF"/>'),
            run(hidden("tiny"), '<w:sz w:val="2"/>'),
            run(hidden("blacked"), '<w:highlight w:val="black"/>'),
            run("White on blue", '<w:color w:val="FFFFFF"/><w:shd w:val="clear" w:fill="003399"/>'),
        ),
        paragraph(
            field(f'HYPERLINK "https://example.org/{hidden("code")}"', "Linked words "),
            field("FORMTEXT", "Typed ", f'<w:ffData><w:name w:val="{hidden("form")}"/></w:ffData>'),
            f'<w:fldSimple w:instr="DOCVARIABLE {hidden("simple")}">{run("Merged")}</w:fldSimple>',
        ),
        f'<w:sdt><w:sdtPr><w:tag w:val="{hidden("tag")}"/><w:dataBinding w:xpath="/'
        f'{hidden("binding")}"/><w:dropDownList><w:listItem w:value="{hidden("choice")}"/>'
        f"</w:dropDownList></w:sdtPr><w:sdtContent>{paragraph(run(shown('control')))}"
        "</w:sdtContent></w:sdt>",
        paragraph(
            f'<w:bookmarkStart w:id="1" w:name="{hidden("bookmark")}"/><w:bookmarkEnd w:id="1"/>',
            f"<m:oMath><m:r><m:t>{shown('equation')}</m:t></m:r></m:oMath><!-- {hidden('xml')} -->",
            f'<w:r><w:pict><v:shape id="{hidden("shape")}" o:gfxdata="{hidden("packed")}">',
            f'<v:textpath string="{shown("wordart")}"/></v:shape></w:pict></w:r>',
            '<w:r><w:footnoteReference w:id="2"/></w:r>',
        ),
        paragraph(
            '<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:pict><v:rect><v:textbox>',
            box(paragraph(run(shown("chosen")))),
            "</v:textbox></v:rect></w:pict></mc:Choice><mc:Fallback><w:pict><v:rect><v:textbox>",
            box(paragraph(run(shown("fallback")))),
            "</v:textbox></v:rect></w:pict></mc:Fallback></mc:AlternateContent></w:r>",
        ),
    ]


def plant_graphics(package, plants):
    hidden, shown = plants.hidden, plants.shown
    values = CategoryChartData()
    values.categories = [shown("category")]
    values.add_series(shown("series"), [3])
    chart = values.xml_bytes(XL_CHART_TYPE.PIE).replace(b"Sheet1", hidden("chartsheet").encode())
    chart = package.add(MAIN, "chart", "word/c.xml", chart)
    package.add("word/c.xml", "package", "word/e.xlsx", zipped({"a": hidden("workbook")}))
    link = package.relate(MAIN, "hyperlink", f"mailto:{hidden('link')}", True)
    runs = (
        graphic(C.split('"')[1], f'<c:chart {C} r:id="{chart}"/>'),
        f'<w:hyperlink r:id="{link}" w:tooltip="{hidden("tip")}">{run("The link")}</w:hyperlink>',
    )
    package.put_before(MAIN, "<w:sectPr", paragraph(*runs))


def test_both_copies_of_smartart_are_redacted():
    package, shown = with_body(), Plants().shown
    words = "<a:p><a:r><a:t>{}</a:t></a:r></a:p>".format
    drawn = f"<dsp:drawing {DSP} {A}><dsp:txBody>{words(shown('drawn'))}</dsp:txBody></dsp:drawing>"
    drawn = package.add(MAIN, "diagramDrawing", "word/d.xml", drawn)
    data = (
        f"<dgm:dataModel {DGM} {A}><dgm:ptLst><dgm:pt><dgm:t>{words(shown('smartart'))}</dgm:t>"
        f'</dgm:pt></dgm:ptLst><dgm:extLst><a:ext uri="u"><dsp:dataModelExt {DSP} relId="{drawn}"/>'
        "</a:ext></dgm:extLst></dgm:dataModel>"
    )
    data = package.add(MAIN, "diagramData", "word/s.xml", data)
    diagram = graphic(DGM.split('"')[1], f'<dgm:relIds {DGM} r:dm="{data}"/>')
    package.put_before(MAIN, "<w:sectPr", paragraph(diagram))
    text = text_in(redacted(package.save("a.docx"))[0])
    assert ("zq" in text, "[EMAIL_1]" in text, "[EMAIL_2]" in text) == (False, True, True)


def planted(plants):
    hidden, shown = plants.hidden, plants.shown
    document = docx.Document()
    document.core_properties.author = hidden("properties")
    document.sections[0].header.paragraphs[0].text = shown("header")
    document.sections[0].footer.paragraphs[0].text = shown("footer")
    document.add_table(1, 2).cell(0, 1).text = shown("cell")
    remarked = document.add_paragraph("Remarked on").runs
    document.add_comment(remarked, hidden("comment"), hidden("commenter"))
    document.styles.add_style("Secret", 2).font.hidden = True
    document.add_paragraph("Styled", document.styles.add_style(shown("style"), 1))
    package = with_body(*planted_text(plants), document=document)
    plant_graphics(package, plants)
    notes = "".join(
        f'<w:footnote w:id="{number}">{paragraph(run(text))}</w:footnote>'
        for number, text in ((2, shown("footnote")), (3, hidden("unreferred")))
    )
    package.add(MAIN, "footnotes", "word/f.xml", f"<w:footnotes {W}>{notes}</w:footnotes>")
    variables = f'<w:docVars><w:docVar w:name="a" w:val="{hidden("variable")}"/></w:docVars>'
    package.put_before("word/settings.xml", "</w:settings>", variables)
    package.relate("word/settings.xml", "attachedTemplate", f"C:/{hidden('template')}", True)
    for kind in ("customXml", "glossaryDocument", "vbaProject", "font", "people", "novelty"):
        package.add(MAIN, kind, f"word/{kind}.bin", hidden(kind.lower()))
    package.parts[f"word/{hidden('stray')}.xml"] = b"<a/>"
    return package.save("a.docx", comment=hidden("zipcomment"))


def test_nothing_planted_stays():
    plants = Plants()
    path = planted(plants)
    assert plants.within(text_in(path)) == plants.places
    result, summary = redacted(path)
    assert plants.within(text_in(result)) == []
    paragraphs = docx.Document(result).paragraphs
    assert [part.text for part in paragraphs[2].runs][1:] == ["", "."]
    assert paragraphs[2].text.startswith("Write to [EMAIL_")
    text = poppler_text(*libreoffice("pdf", result))
    shown = ("Inserted", "White on blue", "Linked words Typed Merged", "The link", "Remarked on")
    assert [words for words in shown if words not in text] == []
    assert "1 comment, 4 tracked changes" in summary.stdout


def test_a_file_that_libreoffice_wrote_loses_them_too():
    plants = Plants()
    (path,) = libreoffice("docx", planted(plants))
    assert len(plants.within(text_in(path))) > 15
    assert plants.within(text_in(redacted(path)[0])) == []


def test_comments_stay_on_request_without_their_authors():
    document = docx.Document()
    runs = document.add_paragraph("Hello").runs
    document.add_comment(runs, "Ask a@example.org", "Nuria Velt", "NV")
    document.save("a.docx")
    (comment,) = docx.Document(redacted("a.docx", "--keep-comments")[0]).comments
    assert (comment.text, comment.author, comment.initials) == ("Ask [EMAIL_1]", "Author", None)


def test_a_table_is_read_under_its_headings_and_page_numbers_stay():
    document = docx.Document()
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ("Passport", "Room", "K4471920", "4471"), strict=True):
        cell.text = text
    with_body(paragraph(field("PAGE \\* MERGEFORMAT", "1")), document=document).save("a.docx")
    result = docx.Document(redacted("a.docx")[0])
    assert [cell.text for cell in result.tables[0].rows[1].cells] == ["[PASSPORT_1]", "4471"]
    assert result.element.xpath("//w:instrText/text()") == [" PAGE  "]


def test_a_paragraph_whose_end_was_deleted_is_searched_with_the_next():
    end = f'<w:rPr><w:del {BY}"a"/></w:rPr>'
    with_body(paragraph(run("a@exam"), look=end), paragraph(run("ple.org"))).save("a.docx")
    assert [one.text for one in docx.Document(redacted("a.docx")[0]).paragraphs] == ["[EMAIL_1]"]


def test_a_picture_is_cropped_and_redacted():
    document = docx.Document()
    lines = ["Please write to edda@example.org soon", *[""] * 12, "The cropped secret words"]
    document.add_picture(io.BytesIO(picture_with(*lines)), width=Inches(4))
    package = Package(document)
    package.put_before(MAIN, "<a:stretch", '<a:srcRect b="60000"/>')
    package.replace(MAIN, 'name="Picture 1"', 'name="Zqq" descr="Of a@example.org"')
    assert "cropped secret" in text_in(package.save("a.docx"))
    text = text_in(redacted("a.docx")[0])
    assert [words for words in ("edda", "secret", "Zqq", "a@example") if words in text] == []
    assert "Please write" in text


def test_a_logo_keeps_its_transparency_and_loses_what_that_hid():
    logo = Image.new("RGBA", (60, 60), (1, 2, 3, 0))
    logo.paste((200, 0, 0, 255), (20, 20, 40, 40))
    logo.save("logo.png")
    document = docx.Document()
    document.add_picture("logo.png")
    document.save("a.docx")
    (part,) = docx.Document(redacted("a.docx")[0]).part.package.image_parts
    image = Image.open(io.BytesIO(part.blob))
    assert (image.getpixel((0, 0)), image.getpixel((30, 30))) == ((0, 0, 0, 0), (200, 0, 0, 255))


@pytest.mark.parametrize(
    ("kind", "element"),
    [
        (
            "image",
            '<w:p><w:r><w:pict><v:shape><v:imagedata r:id="{}"/></v:shape></w:pict></w:r></w:p>',
        ),
        ("oleObject", '<w:p><w:r><w:object><o:OLEObject r:id="{}"/></w:object></w:r></w:p>'),
        ("aFChunk", '<w:altChunk r:id="{}"/>'),
        ("header", '<w:p><w:pPr><w:sectPr><w:headerReference r:id="{}"/></w:sectPr></w:pPr></w:p>'),
    ],
)
def test_what_cannot_be_read_is_left_out_and_named(kind, element):
    package = with_body(paragraph(run("Stays")))
    key = package.add(MAIN, kind, "word/odd.emf", "\x01\0\0\0Zqq")
    package.put_before(MAIN, "<w:sectPr", element.format(key))
    result, summary = redacted(package.save("a.docx"), code=6)
    assert '"word/odd.emf" is left out' in summary.stderr
    assert ("Zqq" in text_in(result), docx.Document(result).paragraphs[0].text) == (False, "Stays")


def test_a_document_type_is_refused():
    Path("secret").write_text("Zqq")
    package = with_body(paragraph(run("&e;")))
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{Path("secret").absolute()}">]>'
    package.put_before(MAIN, "<w:document", entity)
    for job in (("redact", *RULES), ("convert",)):
        assert "it has a DTD" in hushpage(*job, package.save("a.docx"), code=3).stderr


def test_a_value_in_a_place_that_nobody_searches_fails_verification():
    look = '<w:lang w:val="k4471920x"/>'
    with_body(paragraph(run("Passport: k4471920x", look))).save("a.docx")
    assert "failed verification" in hushpage("redact", "a.docx", *RULES, code=7).stderr


def test_it_converts_with_its_structure():
    document = docx.Document()
    document.add_heading("Report", 0)
    document.add_heading("Beds", 1)
    document.add_paragraph("North", "List Number")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Wide"
    table.cell(1, 0).text, table.cell(1, 1).text = "a", "b"
    document.add_picture(io.BytesIO(picture_with("x")))
    package = Package(document)
    link = package.relate(MAIN, "hyperlink", "https://example.org", True)
    fraction = (
        "<m:f><m:num><m:r><m:t>π</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    )
    body = paragraph(
        run("See "),
        f'<w:hyperlink r:id="{link}">{run("this")}</w:hyperlink>',
        run(" now", "<w:b/>"),
        run("unseen", "<w:vanish/>"),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
    ) + paragraph(f"<m:oMath>{fraction}</m:oMath>")
    package.put_before(MAIN, "<w:sectPr", body)
    note = f'<w:footnote w:id="2">{paragraph(run("A note"))}</w:footnote>'
    package.add(MAIN, "footnotes", "word/f.xml", f"<w:footnotes {W}>{note}</w:footnotes>")
    converted = convert(package.save("a.docx"))
    for part in (
        "# Report\n\n## Beds\n\n1. North",
        "[this](https://example.org) **now**",
        "\\frac{\\pi }{2}",
        "1\\] A note",
    ):
        assert part in converted.stdout.replace("[1]", "\\[1\\]")
    assert "1 hidden text" in converted.stderr
    data = json.loads(convert("a.docx", "--to", "json", "--pictures", "embedded").stdout)
    loaded = DoclingDocument.model_validate(data)
    assert loaded.tables[0].data.table_cells[0].col_span == 2
    assert loaded.pictures[0].image.pil_image.width > 100


def test_a_relation_of_strict_files_is_followed():
    package = with_body(paragraph(run("a@example.org")))
    strict = "http://purl.oclc.org/ooxml/"
    for name, content in package.parts.items():
        content = content.replace(OFFICE.encode(), f"{strict}officeDocument/relationships".encode())
        package.parts[name] = content.replace(
            W.split('"')[1].encode(), f"{strict}wordprocessingml/main".encode()
        )
    result, _ = redacted(package.save("a.docx"))
    assert poppler_text(*libreoffice("pdf", result)).strip() == "[EMAIL_1]"


def test_what_a_field_shows_of_its_code_stays_and_a_hyphen_within_a_value_goes():
    hyphen = "<w:r><w:noBreakHyphen/></w:r>"
    with_body(
        paragraph(
            '<w:fldSimple w:instr="MACROBUTTON Zqq Approved"/><w:fldSimple w:instr="SYMBOL 163"/>',
            hyphen.join(map(run, (" SSN 536", "90", "4399."))),
        )
    ).save("a.docx")
    assert (
        docx.Document(redacted("a.docx")[0]).paragraphs[0].text == "Approved£ SSN [NATIONAL_ID_1]."
    )


def test_a_font_loses_only_a_full_name():
    fonts = '<w:rFonts w:ascii="Arial Black" w:cs="Owen Black"/>'
    with_body(paragraph(run("Ask Mr. Owen Black. Set it in Arial Black.", fonts))).save("a.docx")
    assert 'w:ascii="Arial Black" w:cs="[PERSON_1]"' in text_in(redacted("a.docx")[0])


def test_symbols_raised_figures_and_list_styles_convert():
    document = docx.Document()
    document.add_paragraph("Top", "List Bullet")
    document.add_paragraph("Below", "List Bullet 2")
    tick = '<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>'
    raised = run("6", '<w:vertAlign w:val="superscript"/>')
    with_body(paragraph(tick, run(" 10"), raised), document=document).save("a.docx")
    assert convert("a.docx").stdout.strip() == "- Top\n    - Below\n\n✓ 10⁶"
