"""What goes from a page without being text, and what harm to a scan must not hide."""

import itertools
import json
import random
from pathlib import Path

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from support import scans
from support.pages import HEIGHT, PROSE, drawn_pdf, picture_of, scanned, write_lines
from support.program import hushpage
from support.scans import PORTRAIT, VALUES, ink_left, letter, scrawl

HARMS = [scans.turned, scans.skewed, scans.faded, scans.tinted, scans.stamped, scans.watermarked]
DOTS_PER_POINT = 200 / 72


def redacted(path, *options):
    """The file's entry in the report, and its first page."""
    hushpage("redact", path, "--detector", "none", "-o", "out", "--report", "r.json", *options)
    (result,) = Path("out").iterdir()
    return json.loads(Path("r.json").read_text())["files"][0], picture_of(result)


def as_saved(draw, is_scanned):
    if not is_scanned:
        return drawn_pdf(draw)
    scanned([], draw=draw).save("a.png")
    return Path("a.png")


def pixels(left, top, right, bottom):
    return tuple(round(DOTS_PER_POINT * edge) for edge in (left, top, right, bottom))


@pytest.mark.parametrize("seed", range(18))
def test_no_harm_leaves_a_value_legible_in_a_clean_result(seed):
    """A twin of the page shows where the values' ink has gone."""
    first, second = HARMS[seed % 6], random.Random(seed).choice(HARMS[:2])
    twin = Image.new("RGB", letter().size, "white")
    for box in (pixels(112, 88, 240, 102), pixels(68, 105, 148, 118)):
        twin.paste(letter().crop(box), box)
    page = second(first(letter(), random.Random(seed)), random.Random(seed))
    for harm in (first, second):
        twin = harm(twin, random.Random(seed)) if harm in HARMS[:2] else twin
    page.save("a.png")
    entry, result = redacted("a.png")
    is_gone = ink_left(twin, result, (0, 0, *twin.size)) < 0.1
    assert is_gone or (entry["verdict"] == "review" and first is scans.stamped), VALUES


@pytest.mark.parametrize("is_scanned", [False, True])
@pytest.mark.parametrize("place", ["closing", "line", "caption"])
def test_a_signature_goes_and_the_print_around_it_stays(place, is_scanned):
    def draw(canvas):
        write_lines(canvas, PROSE)
        scrawl(canvas, 120, HEIGHT - 190, height=16)
        if place == "closing":
            write_lines(canvas, ["Yours sincerely,"], x=120, top=160)
        elif place == "line":
            canvas.line(100, HEIGHT - 194, 300, HEIGHT - 194)
        else:
            write_lines(canvas, ["Signed:"], x=60, top=190)
        write_lines(canvas, ["Keeper of the shed"], x=120, top=208)

    before = picture_of(path := as_saved(draw, is_scanned))
    entry, after = redacted(path)
    assert (entry["counts"], entry["flags"]) == ({"signature": 1}, [])
    assert ink_left(before, after, pixels(110, 166, 225, 192)) == 0
    assert ink_left(before, after, pixels(110, 198, 240, 212)) == 1


def with_portrait(canvas):
    write_lines(canvas, PROSE)
    canvas.drawImage(ImageReader(PORTRAIT), 40, 40, 110, 110)


@pytest.mark.parametrize("turn", [0, 90, 180, None])
def test_a_face_goes_whichever_way_up_the_page_is(turn):
    path = as_saved(with_portrait, turn is not None)
    if turn:
        Image.open(path).rotate(turn, expand=True).save(path)
    entry, after = redacted(path)
    assert entry["counts"]["face"] == 1
    face = after.rotate(-(turn or 0), expand=True).crop(pixels(78, 188, 112, 225))
    assert face.convert("L").getextrema()[1] < 40


@pytest.mark.parametrize("mode", ["RGB", "1"])
@pytest.mark.parametrize("turn", [0, 270])
def test_a_portrait_without_any_text_loses_its_face(mode, turn):
    Image.open(PORTRAIT).resize((900, 900)).convert(mode).rotate(turn).save("a.png")
    assert redacted("a.png")[0]["counts"]["face"] == 1


def test_faces_and_signatures_can_be_kept():
    def draw(canvas):
        with_portrait(canvas)
        write_lines(canvas, ["Signed:"], x=190, top=190)
        scrawl(canvas, 250, HEIGHT - 190)

    options = ("--operator", "face=keep", "--operator", "signature=keep")
    assert redacted(drawn_pdf(draw), *options)[0]["counts"] == {}


def test_a_chart_on_its_axis_is_no_signature():
    def draw(canvas):
        write_lines(canvas, PROSE)
        canvas.lines([(60, 60, 300, 60), (60, 60, 60, 180)])
        heights = [80, 120, 95, 150, 130, 170, 140]
        points = [(70 + 35 * i, height) for i, height in enumerate(heights)]
        canvas.lines([(*a, *b) for a, b in itertools.pairwise(points)])

    assert "signature" not in redacted(drawn_pdf(draw))[0]["counts"]


@pytest.mark.parametrize("is_scanned", [False, True])
def test_a_postal_barcode_is_one_bar(is_scanned):
    def draw(canvas):
        write_lines(canvas, PROSE)
        bars = random.Random(2)
        for i in range(65):
            low, high = bars.choice([(0, 10), (3.3, 10), (0, 6.6), (3.3, 6.6)])
            canvas.rect(30 + 3.3 * i, 150 + low, 1.5, high - low, stroke=0, fill=1)

    entry, _ = redacted(as_saved(draw, is_scanned))
    assert [(found["type"], len(found["boxes"])) for found in entry["removed"]] == [("barcode", 1)]


@pytest.mark.parametrize(("colour", "pen"), [("#aaaabe", 0.9), ("black", 2.6)])
def test_a_pale_or_a_thick_signature_goes(colour, pen):
    def draw(canvas):
        write_lines(canvas, PROSE)
        canvas.line(100, HEIGHT - 189, 300, HEIGHT - 189)
        canvas.setStrokeColor(colour)
        scrawl(canvas, 120, HEIGHT - 190, width=110, height=22, pen=pen)

    assert redacted(as_saved(draw, is_scanned=True))[0]["counts"] == {"signature": 1}


def test_a_number_stamped_along_the_margin_is_no_fields_value():
    def draw(canvas):
        write_lines(canvas, ["Member no.:"], x=300, top=170)
        canvas.rotate(-90)
        canvas.drawString(-160, 395, "40817263")

    scanned(PROSE, draw=draw).save("a.png")
    assert redacted("a.png")[0]["counts"] == {}
