"""Scans and photos as they really come: no ink is passed over."""

import json
import random
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from support import scans
from support.pages import HEIGHT, PROSE, WIDTH, checked, drawn_pdf, read, scanned, write_lines
from support.program import hushpage
from support.scans import LETTER, VALUES, letter

WORDS = " ".join(LETTER).split()


@pytest.mark.parametrize("harm", [scans.turned, scans.skewed, scans.faded, scans.tinted])
@pytest.mark.parametrize("seed", range(3))
def test_a_harmed_page_is_read_whole(harm, seed):
    harm(letter(), random.Random(seed)).save("a.png")
    assert read("a.png").replace(".", "").split() == " ".join(WORDS).replace(".", "").split()


def test_a_photo_is_read_without_its_desk():
    scans.on_desk(letter(), [(300, 210), (1290, 120), (1450, 980), (190, 1040)]).save("a.jpg")
    text, page = checked("a.jpg")
    assert (text.split(), page["unread"]) == (WORDS, [])


def test_print_beside_a_photographed_sheet_is_read_too():
    photo = scans.on_desk(letter(), [(300, 260), (1300, 240), (1320, 1000), (290, 1020)])
    ImageDraw.Draw(photo).text(
        (300, 90), "Kept in the garden shed", "black", ImageFont.load_default(48)
    )
    photo.save("a.png")
    assert "Kept in the garden shed" in read("a.png")


@pytest.mark.parametrize("angle", [0, 45])
def test_a_text_layer_does_not_excuse_the_scan_under_it(angle):
    def draw(canvas):
        canvas.drawImage(ImageReader(letter()), 0, 0, WIDTH, HEIGHT)
        canvas.translate(60, 150 if angle else 185)
        canvas.rotate(angle)
        canvas.setFillGray(0.8, alpha=0.5)
        canvas.setFont("Helvetica", 44)
        canvas.drawString(0, 0, "DRAFT")

    assert sorted(read(drawn_pdf(draw)).split()) == sorted([*WORDS, "DRAFT"])


def test_a_clipped_word_is_read_whole():
    def draw(canvas):
        write_lines(canvas, PROSE)
        path = canvas.beginPath()
        path.rect(20, HEIGHT - 148, 300, 20)
        canvas.clipPath(path, stroke=0)
        write_lines(canvas, [VALUES[0]], top=150)

    assert read(drawn_pdf(draw)).endswith(VALUES[0])


def test_small_print_beside_large_is_read():
    def draw(canvas):
        for index, (caption, value) in enumerate(
            [("Surname", "HALLOWAY"), ("Given names", "WREN ADA")]
        ):
            write_lines(canvas, [caption], top=60 + 50 * index, size=7)
            write_lines(canvas, [value], top=78 + 50 * index, size=20, font="Helvetica-Bold")

    scanned([], draw=draw).save("a.png")
    assert read("a.png").split() == ["Surname", "HALLOWAY", "Given", "names", "WREN", "ADA"]


def test_a_number_along_the_margin_is_read_and_a_column_of_numbers_is_not_turned():
    def draw(canvas):
        write_lines(canvas, ["25", "38", "64", "90", "27"], top=150)
        canvas.rotate(-90)
        canvas.drawString(-150, WIDTH - 25, "40817263")

    scanned(PROSE, draw=draw).save("a.png")
    assert set(read("a.png").split()) - set(WORDS) == {"40817263", "25", "38", "64", "90", "27"}


def test_print_on_a_dotted_band_is_read():
    page = scanned([*PROSE, "", "Beds along the southern fence"])
    dots = random.Random(1)
    for x in range(60, 900, 4):
        for y in range(275, 345, 4):
            ImageDraw.Draw(page).rectangle((x, y, x + dots.randrange(2), y + 1), "black")
    page.save("a.png")
    assert read("a.png").endswith("Beds along the southern fence")


@pytest.mark.parametrize("is_scanned", [False, True])
def test_empty_fields_and_punched_holes_are_no_writing(is_scanned):
    def draw(canvas):
        for index, caption in enumerate(["Company", "Project", "Quantity"]):
            write_lines(canvas, [caption], x=60, top=50 + 60 * index)
            canvas.rect(60, HEIGHT - 80 - 60 * index, 120, 22)
            canvas.circle(20, 80 + 70 * index, 8, fill=1)

    path = drawn_pdf(draw)
    if is_scanned:
        scanned([], draw=draw).save(path := "a.png")
    hushpage("redact", path, "--detector", "none", "-o", "out", "--report", "r.json", "--strict")
    assert json.loads(Path("r.json").read_text())["files"][0]["removed"] == []


def test_a_gap_is_marked_where_it_is():
    def draw(canvas):
        marks = random.Random(3)
        for x in range(30, 100, 5):
            canvas.line(x, HEIGHT - 130 + marks.random(), x + marks.uniform(1, 4), HEIGHT - 122)
            canvas.line(
                x, HEIGHT - marks.uniform(123, 129), x + 3.5, HEIGHT - marks.uniform(124, 130)
            )
        write_lines(canvas, ["until the spring."], top=160)

    scanned(PROSE, draw=draw).save("a.png")
    assert read("a.png", code=6).endswith("arrives.\n\n\ufffd\n\nuntil the spring.")


def test_ocr_reads_as_convert_does():
    page = letter().rotate(180)
    page.resize((page.width // 2, page.height // 2), Image.Resampling.LANCZOS).save("a.png")
    assert hushpage("ocr", "a.png").stdout.split() == read("a.png").split() == WORDS


@pytest.mark.parametrize("angle", [40, -52])
def test_a_steeply_skewed_page_is_levelled(angle):
    scanned(LETTER, turn=angle).save("a.png")
    assert read("a.png").split() == WORDS


@pytest.mark.parametrize("angle", [35, 180])
def test_a_line_in_another_direction_is_read(angle):
    def draw(canvas):
        canvas.translate(*((150, 40) if angle < 90 else (330, 100)))
        canvas.rotate(angle)
        canvas.drawString(0, 0, "Ring the keeper on 020 7946 0456")

    scanned(PROSE, draw=draw).save("a.png")
    assert "Ring the keeper on 020 7946 0456" in read("a.png")


@pytest.mark.parametrize(
    ("ink", "band"), [("white", "#c8c8c8"), ("white", "#f0a020"), ("#2020c0", "black")]
)
def test_print_on_a_narrow_band_is_read(ink, band):
    def draw(canvas):
        canvas.setFillColor(band)
        canvas.rect(20, HEIGHT - 156, 380, 21, stroke=0, fill=1)
        canvas.setFillColor(ink)
        write_lines(canvas, ["Bring your own gloves on Sunday."], top=150)

    scanned(PROSE, draw=draw).save("a.png")
    assert read("a.png").endswith("Bring your own gloves on Sunday.")


@pytest.mark.parametrize("is_on_desk", [False, True])
def test_print_in_a_shadow_is_read(is_on_desk):
    page = letter()
    if is_on_desk:
        page = scans.on_desk(page, [(300, 210), (1290, 120), (1450, 980), (190, 1040)])
    shade = (
        Image.linear_gradient("L").rotate(90).point(lambda x: 255 - min(max(8 * (x - 110), 0), 140))
    )
    ImageChops.multiply(page, shade.resize(page.size).convert("RGB")).save("a.png")
    assert set(WORDS) <= set(read("a.png", code=None).split())


@pytest.mark.parametrize("name", ["a.tif", "a.jpg"])
def test_a_decoders_warning_means_a_damaged_page(name):
    letter().save(name, **({"compression": "jpeg"} if name == "a.tif" else {}))
    assert checked(name)[1]["status"] == "complete"
    data = bytearray(Path(name).read_bytes())
    middle = len(data) // 2
    # The first ends early, and the second has data to spare.
    if name == "a.tif":
        data[middle : middle + 3000] = bytes(3000)
    else:
        data[-2:-2] = data[middle : middle + 500].replace(b"\xff", b"\0")
    Path(name).write_bytes(data)
    assert checked(name, code=6)[1]["status"] == "damaged"
