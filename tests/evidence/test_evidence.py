"""A page's own words: "Input files" of the cases, through the reader that has no model."""

import json
from pathlib import Path

import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from support.pages import HEIGHT, PROSE, WIDTH, checked, read, scanned, text_pdf, write_lines
from support.pdfs import stream, write_pdf
from support.program import convert

WORDS = " ".join(PROSE).split()


def white(canvas):
    canvas.setFillGray(1)
    write_lines(canvas, ["Quarrel"], top=200)


def unpainted(canvas):
    text = canvas.beginText(30, 100)
    text.setTextRenderMode(3)
    text.textLine("Quarrel")
    canvas.drawText(text)


def boxed(canvas):
    write_lines(canvas, ["Quarrel"], top=200)
    canvas.rect(25, 92, 60, 22, fill=1)


def clipped(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 5, 5)
    canvas.clipPath(path, stroke=0)
    write_lines(canvas, ["Quarrel"], top=200)


@pytest.mark.parametrize(
    ("draw", "kind"),
    [
        (white, "invisible_text"),
        (unpainted, "invisible_text"),
        (clipped, "invisible_text"),
        (boxed, "covered_text"),
    ],
)
def test_hidden_text_is_reported_and_reaches_no_output(draw, kind):
    text, page = checked(text_pdf("a.pdf", PROSE, draw=draw))
    assert text.split() == WORDS
    assert [area["kind"] for area in page["hidden"]] == [kind]
    assert "Quarrel" not in Path("report.json").read_text()


@pytest.mark.parametrize("font", ["Times-Roman", "Helvetica-Bold"])
@pytest.mark.parametrize("has_box", [False, True])
def test_the_print_of_a_scan_is_no_box_over_its_old_ocr_layer(font, has_box):
    def words(canvas):
        write_lines(canvas, PROSE, font=font)

    def paper(canvas):
        words(canvas)
        if has_box:
            boxed(canvas)

    def scan_over_text(canvas):
        paper(canvas)
        canvas.drawImage(ImageReader(scanned([], draw=paper)), 0, 0, WIDTH, HEIGHT)

    _, page = checked(text_pdf("a.pdf", [], draw=scan_over_text))
    assert [area["kind"] for area in page["hidden"]].count("covered_text") == has_box


@pytest.mark.parametrize("size", [7, 24])
@pytest.mark.parametrize("turn", [0, 90])
def test_a_tight_box_covers_its_narrow_letters_too(size, turn):
    def tight(canvas):
        canvas.translate(100, 40)
        canvas.rotate(turn)
        canvas.setFont("Helvetica", size)
        canvas.drawString(0, 0, "Ismail")
        canvas.rect(0, -0.1 * size, canvas.stringWidth("Ismail"), size, stroke=0, fill=1)

    _, page = checked(text_pdf("a.pdf", PROSE, draw=tight))
    assert [area["kind"] for area in page["hidden"]] == ["covered_text"]


def test_text_outside_the_page_is_left_out():
    path = text_pdf("a.pdf", PROSE, draw=lambda canvas: write_lines(canvas, ["Quarrel"], x=500))
    assert read(path).split() == WORDS


def test_light_text_on_a_dark_banner_is_not_hidden():
    def banner(canvas):
        canvas.rect(25, 92, 60, 22, fill=1)
        white(canvas)

    text, page = checked(text_pdf("a.pdf", PROSE, draw=banner))
    assert text.split() == [*WORDS, "Quarrel"]
    assert page["hidden"] == []


def test_a_born_digital_page_needs_no_ocr_unless_it_holds_a_picture_of_words():
    _, page = checked(text_pdf("a.pdf", PROSE))
    assert (page["evidence"]["text_layer_words"], page["evidence"]["ocr_words"]) == (len(WORDS), 0)
    stamp = ImageReader(scanned(["Received with thanks"]).crop((60, 90, 500, 170)))
    path = text_pdf("b.pdf", PROSE, draw=lambda canvas: canvas.drawImage(stamp, 30, 90, 160, 29))
    text, page = checked(path)
    assert text.split() == [*WORDS, "Received", "with", "thanks"]
    assert page["evidence"]["ocr_words"] == 3


def test_a_wrong_character_map_gives_way_to_the_pixels():
    cmap = b"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <21> <7E> <E000>"
    font = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 4 0 R >>"
    page = b"/MediaBox [0 0 400 100] /Resources << /Font << /F 3 0 R >> >>"
    content = stream(b"BT /F 14 Tf 20 50 Td (Members agreed to plant beans) Tj ET")
    path = write_pdf("a.pdf", [(page, content)], extra=[font, stream(cmap + b" endbfrange")])
    assert read(path) == "Members agreed to plant beans"


@pytest.mark.parametrize("turn", [0, 3, 90, 180, 268])
def test_a_turned_scan_reads_as_the_upright_page_with_boxes_as_displayed(turn):
    image = scanned(PROSE, turn)
    image.save("a.png")
    text, page = checked("a.png")
    assert text.split() == WORDS
    assert abs((page["evidence"]["angle"] + turn + 180) % 360 - 180) < 0.5
    document = json.loads(convert("a.png", "--reader", "text", "--to", "json").stdout)
    boxes = [item["prov"][0]["bbox"] for item in document["texts"]]
    ours = [
        pick(box[side] for box in boxes)
        for pick, side in zip((min, min, max, max), "ltrb", strict=True)
    ]
    ink = image.convert("L").point(lambda tone: 255 * (tone < 128)).getbbox()
    assert ours == pytest.approx(ink, abs=12)


def test_dotted_lines_do_not_pass_for_a_forms_letters():
    def dotted(canvas):
        canvas.setDash(1.5, 1.5)
        canvas.setLineWidth(1.5)
        for y in (100, 140, 180):
            canvas.line(30, y, 390, y)

    scanned(["Signature of the applicant"], draw=dotted).save("a.png")
    assert read("a.png") == "Signature of the applicant"


def scribbled(path):
    image = scanned(PROSE)
    pen = ImageDraw.Draw(image)
    for index in range(60):
        x, y = 90 + 15 * index, 400 + 5 * (index % 3)
        pen.line(
            [(x, y), (x + 9, y + 7), (x, y + 12), (x + 8, y + 19 - index % 4), (x + 9, y)],
            "black",
            2,
        )
    image.save(path)
    return path


def test_writing_that_nobody_read_is_a_warning_and_exit_6():
    run = convert(scribbled("a.png"), "--reader", "text", "--report", "r.json", code=6)
    assert "page 1 is incomplete: some of its writing could not be read" in run.stderr
    (page,) = json.loads(Path("r.json").read_text())["files"][0]["pages"]
    assert page["status"] == "unread"
    assert all(area["kind"] == "writing" and area["box"][1] > 380 for area in page["unread"])


def test_the_layout_is_drawn_and_is_no_input_of_the_next_run():
    Path("in").mkdir()
    text_pdf("in/a.pdf", PROSE, PROSE)
    options = ("--reader", "text", "-o", "in", "--show-layout", "--report", "in/r.json")
    convert("in", *options)
    picture = Image.open("in/a_layout/page-2.png")
    assert picture.height > 2 * HEIGHT
    assert (20, 90, 200) in {colour for _, colour in picture.getcolors(1 << 24)}
    assert "_layout/" not in convert("in", *options, "--overwrite").stderr
    assert len(json.loads(Path("in/r.json").read_text())["files"]) == 1


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("documents/form_acrobatReader.pdf", ["Bar"]),
        ("documents/truetype_font_nomapping.pdf", ["Phone"]),
        ("documents/vector.pdf", ["Sample Vector PDF for Testing"]),
        ("documents/ocr_test_rotated_90.pdf", ["Docling bundles PDF document conversion"]),
        ("documents/ocr_test_rotated_180.pdf", ["Docling bundles PDF document conversion"]),
        ("documents/multicolumn.pdf", ["consectetuer adipiscing elit", "filled"]),
        ("documents/habibi-rotated.pdf", ["حَبيبي", "habibi"]),
        ("persian/right_to_left_01.pdf", ["المشكلات من خلال البرمجة"]),
        ("persian/right_to_left_03.pdf", ["شرکت بورس کالای", "1403/09/19", "20300"]),
        ("images/transparent_background_text.png", ["Hello World"]),
    ],
)
def test_real_files(corpus, name, wanted):
    text = read(corpus / name)
    assert [words for words in wanted if words not in text] == []


def test_real_hidden_text(corpus):
    assert read(corpus / "documents/invisible_text_layer.pdf") == "Visible heading line"
    text, page = checked(corpus / "documents/rectangles_yes_2.pdf")
    assert text.split() == ["abc", "ghi"]
    assert [area["kind"] for area in page["hidden"]] == ["covered_text"]
    for name in ("rect_ordering_4.1", "no_bad_redactions.2.1"):
        text, page = checked(corpus / f"documents/{name}.pdf")
        assert "UNITED STATES" in text
        assert page["hidden"] == []


def test_a_real_poor_ocr_layer_is_not_believed(corpus):
    _, page = checked(corpus / "documents/graph_ocred.pdf", code=6)
    assert page["evidence"]["text_layer_words"] == 0 < page["evidence"]["ocr_words"]


def test_real_persian_digits_count_as_unread(corpus):
    text, page = checked(corpus / "bundle/persian_receipt.pdf", code=6)
    assert "بهرام صادقیان" in text
    assert sum(area["kind"] == "writing" for area in page["unread"]) >= 2


@pytest.mark.parametrize("tone", [0.4, 0.55, 0.66])
def test_light_text_on_a_middle_tone_is_read(tone):
    def draw(canvas):
        canvas.setFillGray(tone)
        canvas.rect(20, 60, 380, 90, stroke=0, fill=1)
        canvas.setFillGray(1)
        write_lines(canvas, ["Bring your own gloves on Sunday."], top=175)

    scanned(PROSE, draw=draw).save("a.png")
    assert read("a.png").endswith("Bring your own gloves on Sunday.")
