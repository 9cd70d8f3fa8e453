"""The structure that --reader text gives to made pages."""

import json

from reportlab.pdfgen.canvas import Canvas
from support.pages import HEIGHT, PROSE, WIDTH, read, rows_of, text_pdf, texts_of, write_lines
from support.program import convert

ROWS = [["Crop", "Beds", "Yield"], ["Beans", "4", "12.5"], ["Red onions", "2", "8.0"]]


def document_of(path):
    return json.loads(convert(path, "--reader", "text", "--to", "json").stdout)


def test_columns_are_read_one_after_the_other():
    left = [f"left column runs on with its line {word}" for word in ("one", "two", "six", "ten")]
    right = [line.replace("left", "right") for line in left]

    def columns(canvas):
        write_lines(canvas, left, top=90, size=10)
        write_lines(canvas, right, x=220, top=90, size=10)

    text = read(text_pdf("a.pdf", PROSE[:1], draw=columns))
    assert text.split() == " ".join(PROSE[:1] + left + right).split()


def test_two_blocks_of_unequal_length_each_stay_whole():
    sender = ["Garden Club", "Old Library", "Mill Road", "Northgate"]
    other = ["Water Board", "Billing office"]
    path = text_pdf("a.pdf", sender, draw=lambda canvas: write_lines(canvas, other, x=300))
    assert read(path).split() == " ".join(sender + other).split()


def test_headings_lists_hyphens_and_a_page_number():
    canvas = Canvas("a.pdf", (WIDTH, HEIGHT))
    write_lines(canvas, ["Garden club news"], top=15, size=8)
    write_lines(canvas, ["Autumn work"], top=60, size=18, font="Helvetica-Bold")
    write_lines(
        canvas,
        [*PROSE[:2], "and to mend the water pipe before the first frost ar-", "rives."],
        top=90,
    )
    write_lines(canvas, ["1. Order the seed early", "2. Oil the gate and the shears"], top=190)
    write_lines(canvas, ["7"], x=200, top=290, size=9)
    canvas.save()
    markdown = convert("a.pdf", "--reader", "text").stdout
    assert markdown.startswith("Garden club news\n\n## Autumn work\n\n")
    assert markdown.endswith(
        "frost arrives.\n\n1. Order the seed early\n2. Oil the gate and the shears"
    )
    labels = {item["text"]: item["label"] for item in document_of("a.pdf")["texts"]}
    assert (labels["Garden club news"], labels["7"]) == ("text", "page_footer")


def draw_table(canvas, is_ruled=True):
    for index, row in enumerate(ROWS):
        for column, cell in enumerate(row):
            write_lines(canvas, [cell], x=35 + 110 * column, top=165 + 22 * index)
    if is_ruled:
        canvas.grid([30, 140, 250, 360], [HEIGHT - 150 - 22 * index for index in range(4)])


def test_tables_with_and_without_rules():
    for draw in (draw_table, lambda canvas: draw_table(canvas, is_ruled=False)):
        document = document_of(text_pdf("a.pdf", PROSE, draw=draw))
        assert [rows_of(table) for table in document["tables"]] == [ROWS]
        assert " ".join(texts_of(document)).split() == " ".join(PROSE).split()


def test_options_of_a_model_are_refused():
    path = text_pdf("a.pdf", PROSE)
    assert "need a model" in convert(path, "--reader", "text", "--raw", code=2).stderr
