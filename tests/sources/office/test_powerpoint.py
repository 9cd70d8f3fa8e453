"""PPTX, with a string planted in each place where PowerPoint keeps text."""

import io

import pptx
from docling_core.types.doc import DoclingDocument
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches
from support.office import Package, Plants, libreoffice, picture_with, redacted, text_in
from support.pages import poppler_text
from support.program import convert

BOX = (Inches(1), Inches(4), Inches(4), Inches(1))
MAIN = "ppt/presentation.xml"


def add_slide(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = title
    return slide


def planted(plants):
    hidden, shown = plants.hidden, plants.shown
    deck = pptx.Presentation()
    deck.core_properties.author = hidden("properties")
    deck.slide_master.shapes[0].text_frame.text = shown("master")
    deck.slide_layouts[2].shapes[0].text_frame.text = shown("layout")
    slide, skipped = add_slide(deck, "Kept " + shown("title")), add_slide(deck, hidden("slide"))
    skipped.element.set("show", "0")
    skipped.notes_slide.notes_text_frame.text = hidden("slidenotes")
    slide.notes_slide.notes_text_frame.text = shown("notes")
    slide.shapes.title.click_action.target_slide = skipped
    slide.shapes.title.name = hidden("name")
    shapes = slide.shapes
    shapes.add_textbox(Inches(-5), *BOX[1:]).text_frame.text = hidden("outside")
    unseen = shapes.add_textbox(*BOX)
    unseen.text_frame.text = hidden("shape")
    unseen.element.nvSpPr.cNvPr.set("hidden", "1")
    group = shapes.add_group_shape().shapes
    group.add_textbox(*BOX).text_frame.text = shown("grouped")
    group.add_textbox(Inches(20), *BOX[1:]).text_frame.text = hidden("groupoutside")
    shapes.add_table(1, 1, *BOX).table.cell(0, 0).text = shown("cell")
    data = CategoryChartData()
    data.categories = [shown("category")]
    data.add_series("Sum", [3])
    shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *BOX, data)

    package = Package(deck)
    first = "ppt/slides/slide1.xml"
    main = 'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"'
    comment = f'<p:cm authorId="0"><p:text>{hidden("comment")}</p:text></p:cm>'
    package.add(first, "comments", "ppt/c.xml", f"<p:cmLst {main}>{comment}</p:cmLst>")
    package.add(first, "tags", "ppt/t.xml", f'<p:tagLst {main} a="{hidden("tags")}"/>')
    sections = (
        '<p:extLst><p:ext uri="{521415D9-36F7-43E2-AB2F-B90AF26B5E84}"><s:sectionLst xmlns:s='
        '"http://schemas.microsoft.com/office/powerpoint/2010/main">'
        f'<s:section name="{shown("section")}">'
        '<s:sldIdLst><s:sldId id="256"/><s:sldId id="257"/></s:sldIdLst>'
        "</s:section></s:sectionLst></p:ext></p:extLst>"
    )
    package.put_before(MAIN, "</p:presentation>", sections)
    return package.save("a.pptx")


def test_nothing_planted_stays():
    plants = Plants()
    path = planted(plants)
    assert plants.within(text_in(path)) == plants.places
    result, summary = redacted(path)
    assert plants.within(text_in(result)) == []
    (slide,) = pptx.Presentation(result).slides
    assert slide.notes_slide.notes_text_frame.text.startswith("[EMAIL_")
    assert 'id="257"' not in text_in(result)
    assert "Kept [EMAIL_" in poppler_text(*libreoffice("pdf", result))
    assert "speaker notes" in summary.stdout
    assert "1 hidden slide, 3 hidden shapes, 1 comment" in summary.stdout


def test_a_file_that_libreoffice_wrote_loses_them_too():
    plants = Plants()
    (path,) = libreoffice("pptx", planted(plants))
    assert len(plants.within(text_in(path))) > 6
    assert plants.within(text_in(redacted(path)[0])) == []


def test_a_shape_over_a_picture_is_flagged():
    for left, is_flagged in ((1, True), (6, False)):
        deck = pptx.Presentation()
        shapes = add_slide(deck, "Scan").shapes
        shapes.add_picture(io.BytesIO(picture_with("Plain words")), *BOX)
        shapes.add_shape(1, Inches(left), *BOX[1:])
        deck.save("a.pptx")
        assert ("under an older box" in redacted("a.pptx")[1].stdout) == is_flagged


def test_slides_convert_with_their_lists_and_notes():
    deck = pptx.Presentation()
    slide = add_slide(deck, "Plan")
    body = slide.placeholders[1].text_frame
    body.text = "Dig\nDeep"
    body.paragraphs[1].level = 1
    slide.notes_slide.notes_text_frame.text = "Say it slowly"
    add_slide(deck, "End")
    deck.save("a.pptx")
    markdown = "# Plan\n\n- Dig\n    - Deep\n\n### Notes\n\nSay it slowly\n\n# End"
    assert convert("a.pptx").stdout.strip() == markdown
    assert convert("a.pptx", "--pages", "2").stdout.strip() == "# End"
    assert (
        len(DoclingDocument.model_validate_json(convert("a.pptx", "--to", "json").stdout).pages)
        == 2
    )


def test_a_black_box_over_text_needs_a_look_and_blacked_text_goes():
    deck = pptx.Presentation()
    shapes = add_slide(deck, "Plan").shapes
    shapes.add_textbox(*BOX).text_frame.text = "The informant"
    for text in ("", "Zqq"):
        box = shapes.add_shape(1, *BOX)
        box.fill.solid()
        box.text_frame.text = text
        box.fill.fore_color.rgb = RGBColor(0, 0, 0)
    box.text_frame.paragraphs[0].runs[0].font.color.rgb = RGBColor(0, 0, 0)
    deck.save("a.pptx")
    result, run = redacted("a.pptx", code=8)
    assert ("a black shape" in run.stdout, "Zqq" in text_in(result)) == (True, False)
