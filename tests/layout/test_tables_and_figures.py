"""What is a table, and what only looks like one."""

import itertools
import json
import re

import pytest
from reportlab.lib.utils import ImageReader
from support.pages import (
    HEIGHT,
    PROSE,
    drawn_pdf,
    markdown_of,
    picture_of,
    rows_of,
    text_pdf,
    write_lines,
    write_rows,
)
from support.pdfs import stream, write_pdf
from support.program import convert

TEXT = ("--reader", "text")
ROWS = [
    ["Crop", "Bed", "Yield"],
    ["Beans", "North", "12.5"],
    ["Leeks", "South", "8.0"],
    ["Kale", "East", "3.5"],
]


def tables_of(path):
    document = json.loads(convert(path, *TEXT, "--to", "json").stdout)
    return [rows_of(table) for table in document["tables"]]


def test_shaded_bands_give_the_rows_of_wrapped_cells():
    rows = [
        ["Task", "Who"],
        ["Mend the pipe\nOil the gate", "Tool group"],
        ["Order seed", "Buying group\nOffice"],
        ["Weed", "All"],
    ]

    def draw(canvas):
        canvas.setFillGray(0.85)
        for top in (48, 112):
            canvas.rect(25, HEIGHT - top - 32, 300, 32, stroke=0, fill=1)
        canvas.setFillGray(0)
        write_rows(canvas, rows, [30, 200], pitch=32)

    assert tables_of(drawn_pdf(draw)) == [
        [[cell.replace("\n", " ") for cell in row] for row in rows]
    ]


def test_a_cell_that_fills_its_column_stays_apart_from_the_next():
    rows = [*ROWS, ["Purple sprouting broccoli", "West", "1.0"]]

    def draw(canvas):
        write_rows(canvas, rows, [30, 35 + canvas.stringWidth(rows[-1][0], "Helvetica", 10), 230])

    assert tables_of(drawn_pdf(draw)) == [rows]


@pytest.mark.parametrize(("angle", "is_ruled"), [(90, True), (-90, True), (90, False), (45, False)])
def test_headings_on_their_side_stay_in_their_table(angle, is_ruled):
    def draw(canvas):
        write_rows(canvas, ROWS[1:], [35, 135, 235], top=112, pitch=20)
        if is_ruled:
            canvas.grid([30, 130, 230, 330], [HEIGHT - top for top in (40, 98, 118, 138, 158)])
        for x, heading in zip((45, 145, 245), ROWS[0], strict=True):
            canvas.saveState()
            canvas.translate(x, HEIGHT - (92 if angle > 0 else 44))
            canvas.rotate(angle)
            canvas.drawString(0, 0, heading)
            canvas.restoreState()

    assert tables_of(drawn_pdf(draw)) == [ROWS]


def test_short_columns_of_prose_are_no_table():
    columns = [
        "Beans\nThey climb quickly and\nneed a tall frame of\ncanes by June.",
        "Leeks\nThey stand all winter\nand are lifted when the\nkitchen asks.",
    ]
    text = markdown_of(drawn_pdf(lambda canvas: write_rows(canvas, [columns], [30, 170])), *TEXT)
    assert text.split() == " ".join(columns).split()


def test_contents_are_lines():
    rows = [["Soil", "3"], ["Water", "9"], ["Seed", "14"], ["Harvest", "30"]]
    path = drawn_pdf(lambda canvas: write_rows(canvas, rows, [30, 380]))
    assert markdown_of(path, *TEXT) == "Soil 3 \nWater 9 \nSeed 14 \nHarvest 30"


def test_a_charts_words_are_the_pictures():
    def draw(canvas):
        write_lines(canvas, PROSE, top=30)
        for index, height in enumerate((40, 90, 65, 20)):
            canvas.rect(90 + 60 * index, 50, 30, height, stroke=0, fill=1)
            write_lines(
                canvas, [f"{height} kg"], x=92 + 60 * index, top=HEIGHT - 55 - height, size=9
            )
        write_rows(
            canvas,
            [["2021", "2022", "2023", "2024"], ["wet", "dry", "wet", "dry"]],
            range(92, 300, 60),
            top=262,
            pitch=11,
            size=9,
        )

    document = json.loads(convert(drawn_pdf(draw), "--to", "json").stdout)
    (picture,) = document["pictures"]
    assert document["tables"] == []
    assert {"2021", "90", "dry"} <= set(picture["meta"]["description"]["text"].split())


def test_a_pasted_picture_of_text_is_read():
    pasted = picture_of(
        text_pdf("b.pdf", ["Seed is kept in the blue tin.", "Ask the treasurer for the key."])
    )
    pasted = ImageReader(pasted.crop((60, 90, 600, 210)))
    path = text_pdf("a.pdf", PROSE, draw=lambda canvas: canvas.drawImage(pasted, 30, 100, 194, 43))
    assert "Ask the treasurer for the key." in markdown_of(path, *TEXT)


def test_tags_tell_what_the_look_of_a_page_does_not():
    """The heading is set as the text is, and the cells are a space apart."""
    marked = [
        ("H2", 20, 80, "Stock"),
        *(
            ("TD", x, y, word)
            for x, y, word in [(20, 60, "Oat"), (41, 60, "12"), (20, 45, "Rye"), (42, 45, "7")]
        ),
    ]
    content = "".join(
        f"/{tag}<</MCID {i}>>BDC BT /F 10 Tf {x} {y} Td ({word}) Tj ET EMC\n"
        for i, (tag, x, y, word) in enumerate(marked)
    )
    # Objects are numbered from 3, the root. These are 4 to 12: type, parent and children.
    elements = [
        ("Document", 3, "5 0 R 6 0 R"),
        ("H2", 4, "0"),
        ("Table", 4, "7 0 R 8 0 R"),
        ("TR", 6, "9 0 R 10 0 R"),
        ("TR", 6, "11 0 R 12 0 R"),
        *(("TD", 7 + i // 2, str(i + 1)) for i in range(4)),
    ]
    objects = [
        "<</Type/StructTreeRoot/K[4 0 R]/ParentTree<</Nums[0[5 0 R 9 0 R 10 0 R 11 0 R 12 0 R]]>>>>"
    ]
    objects += [
        f"<</Type/StructElem/S/{kind}/P {parent} 0 R/Pg 13 0 R/K[{children}]>>"
        for kind, parent, children in elements
    ]
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    page = b"/MediaBox[0 0 200 100]/StructParents 0/Resources<</Font<</F %s>>>>" % font
    write_pdf(
        "a.pdf",
        [(page, stream(content.encode()))],
        b"/MarkInfo<</Marked true>>/StructTreeRoot 3 0 R",
        [each.encode() for each in objects],
    )
    assert (
        re.sub("-+", "-", markdown_of("a.pdf")) == "### Stock\n\n| Oat | 12 |\n|-|-|\n| Rye | 7 |"
    )


def shade_cells(canvas, top, edges, height=16):
    canvas.setFillGray(0.85)
    for left, right in itertools.pairwise(edges):
        canvas.rect(left, HEIGHT - top - height, right - left, height, stroke=0, fill=1)
    canvas.setFillGray(0)


def test_an_empty_cell_of_a_striped_table_stays_empty():
    rows = [*ROWS[:2], ["Leeks", "7", ""], *ROWS[3:], ["Peas", "West", "2.0"]]

    def draw(canvas):
        for top in (65, 97):
            shade_cells(canvas, top, [25, 125, 225, 325])
        write_rows(canvas, rows, [30, 130, 230])

    assert tables_of(drawn_pdf(draw)) == [rows]


def test_an_invoice_with_only_a_shaded_header():
    rows = [
        ["Item", "Qty", "Unit", "Amount"],
        ["Hosting", "12", "10.00", "120.00"],
        ["Discount", "", "", "-20.00"],
        ["", "", "Subtotal", "100.00"],
        ["", "", "Total", "120.00"],
    ]

    def draw(canvas):
        write_rows(
            canvas,
            [["Bill to\nGarden Club\nMill Road", "Ship to\nOld Library\nNorthgate"]],
            [30, 180],
            top=50,
        )
        shade_cells(canvas, 89, [25, 175, 235, 315, 390])
        write_rows(canvas, rows, [30, 180, 240, 320], top=100)

    assert tables_of(drawn_pdf(draw))[-1] == rows


def test_a_sentence_parts_two_tables():
    def draw(canvas):
        for top in (40, 145):
            write_rows(canvas, ROWS, [30, 130, 230], top=top)
            for rule in (top - 12, top + 4, top + 53):
                canvas.line(25, HEIGHT - rule, 325, HEIGHT - rule)
        write_lines(canvas, ["Last year follows."], x=25, top=116, size=10)

    assert tables_of(drawn_pdf(draw)) == [ROWS, ROWS]
