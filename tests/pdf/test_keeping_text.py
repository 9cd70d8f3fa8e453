"""`redact --keep-text`, judged by Poppler, qpdf, Tesseract and PDFium's own bindings."""

import io
import json
import random
import re
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageChops
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from support.pages import (
    HEIGHT,
    PROSE,
    check_pdf,
    drawn_pdf,
    inflated,
    ocr_text,
    picture_of,
    poppler_text,
    printed_by_chromium,
    run,
    scanned,
    text_pdf,
    write_lines,
)
from support.pdfs import stream, write_pdf
from support.program import hushpage
from support.text import RULES

RESULT = Path("a.redacted.pdf")
ADDRESS = "edda.quill@example.org"
LETTER = [*PROSE, f"Write to {ADDRESS} before the next meeting."]
HELVETICA = b"/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>"
pdfmetrics.registerFont(TTFont("DejaVu", "DejaVuSans.ttf"))


def keep_text(*options):
    """Gives the pages that became pictures."""
    more = ("--keep-text", "--overwrite", "--report", "report.json", "-o", ".")
    hushpage("redact", "a.pdf", *RULES, *more, *options)
    check_pdf(RESULT)
    return json.loads(Path("report.json").read_text())["files"][0].get("picture_pages", [])


def images_in(path):
    return run("pdfimages", "-list", path).decode().splitlines()[2:]


def raw_page(content, resources=b"", extra=()):
    words = b"BT /F 12 Tf 30 250 Td (The committee met in the library.) Tj ET\n"
    entries = b"/MediaBox [0 0 400 300] /Resources << %s %s >>" % (HELVETICA, resources)
    write_pdf("a.pdf", [(entries, stream(words + content))], extra=extra)


def paths_in(path):
    kinds = [pypdfium2.raw.FPDF_PAGEOBJ_PATH]
    return list(pypdfium2.PdfDocument(path)[0].get_objects(kinds))


def poppler_picture(path):
    return Image.open(io.BytesIO(run("pdftoppm", "-r", "100", "-gray", path)))


@pytest.mark.parametrize("font", ["Times-Roman", "DejaVu"])
def test_the_kept_words_stay_text_in_fonts_of_their_own(font):
    drawn_pdf(lambda canvas: write_lines(canvas, LETTER, size=10, font=font))
    assert keep_text() == []
    assert poppler_text(RESULT).split() == " ".join(LETTER).replace(ADDRESS, "").split()
    assert images_in(RESULT) == []
    (listed,) = run("pdffonts", RESULT).decode().splitlines()[2:]
    assert "yes yes yes" in listed
    assert "garden committee" in ocr_text(RESULT)
    # Only the address has these letters.
    mapped = re.findall(rb"<00[0-9a-f]{2}> <00([0-9a-f]{2})>", inflated(RESULT))
    letters = bytes.fromhex(b"".join(mapped).decode()).decode()
    assert "g" in letters
    assert not set("q@") & set(letters)


def test_poppler_draws_the_result_as_it_does_the_input():
    def draw(canvas):
        write_lines(canvas, PROSE, size=10, font="DejaVu")
        canvas.setFillColorRGB(0.8, 0.9, 1)
        canvas.setDash(4, 2)
        canvas.roundRect(30, 60, 200, 80, 10, fill=1)
        canvas.rotate(20)
        canvas.setFillColorRGB(0.7, 0, 0)
        canvas.drawString(280, 20, "Beans")

    drawn_pdf(draw)
    assert keep_text() == []
    assert images_in(RESULT) == []
    small = [poppler_picture(path).reduce(4) for path in ("a.pdf", RESULT)]
    assert ImageChops.difference(*small).getextrema()[1] < 80


def test_the_court_preset_implies_it():
    text_pdf("a.pdf", LETTER)
    hushpage("redact", "a.pdf", *RULES, "--policy", "us-court", "-o", ".")
    assert images_in(RESULT) == []


@pytest.mark.parametrize("seed", range(4))
def test_values_of_equal_width_leave_the_same_file(seed):
    dice = random.Random(seed)
    size, left = dice.choice([9, 10, 11.5]), dice.uniform(20, 60)
    font = ["Helvetica", "DejaVu"][seed % 2]
    results = []
    for _ in range(2):
        # Other letters in another order, and so other codes in an embedded font.
        name = "".join(
            dice.sample("abdeghnopqu", 7) if font == "Helvetica" else dice.sample("bdgpq", 3)
        )
        address = f"{name}{dice.randrange(1000, 10_000)}@example.org"
        lines = [f"{address} wrote on day 1234567890,", *PROSE, f"and signed as {address} again"]
        drawn_pdf(lambda canvas, lines=lines: write_lines(canvas, lines, left, 50, size, font))
        assert keep_text() == []
        results.append((Path("a.pdf").read_bytes(), RESULT.read_bytes()))
    assert results[0][0] != results[1][0]
    assert results[0][1] == results[1][1]


def test_an_image_under_a_bar_is_burnt():
    def draw(canvas):
        write_lines(canvas, PROSE, top=20)
        canvas.drawImage(
            ImageReader(scanned(LETTER[-1:]).crop((0, 60, 1166, 200))), 0, 100, 420, 50
        )

    drawn_pdf(draw)
    assert ADDRESS in ocr_text("a.pdf")
    assert keep_text() == []
    run("pdfimages", "-png", RESULT, "inner")
    seen = "".join(ocr_text(path) for path in Path().glob("inner*"))
    assert "meeting" in seen
    assert "quill" not in seen


def test_letters_drawn_as_curves_go():
    text_pdf("b.pdf", LETTER)
    run("pdftocairo", "-svg", "b.pdf", "b.svg")
    printed_by_chromium(
        "<style>@page{size:500pt 400pt;margin:0}</style>" + Path("b.svg").read_text()
    )
    assert poppler_text("a.pdf").strip() == ""
    assert keep_text() == []
    assert len(paths_in(RESULT)) > 100
    # Without the bar, which is painted last.
    document = pypdfium2.PdfDocument(RESULT)
    page = document[0]
    page.remove_obj(list(page.get_objects())[-1])
    page.gen_content()
    document.save("bare.pdf")
    assert "garden committee" in ocr_text("bare.pdf")
    assert "example" not in ocr_text("bare.pdf")


TRIANGLE = b"60 100 m 70 130 l 83 104 l f\n"


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        (TRIANGLE, 1),
        (b"1 g " + TRIANGLE, 0),
        (b"1 g 60 100 5 5 re 70 100 5 5 re f", 0),
        (TRIANGLE + b"1 g 50 90 50 50 re f", 0),
        (b"1 0 0 rg " + TRIANGLE + b"0 0 1 rg 50 90 50 50 re f", 1),
        (b"0 0 1 rg 50 90 50 50 re f " + TRIANGLE, 1),
        (b"200 0 10 10 re W n " + TRIANGLE, 0),
        (b"1 0 0 1 500 0 cm " + TRIANGLE, 0),
        (b"/OC /Off BDC " + TRIANGLE + b"EMC", 0),
    ],
)
def test_only_drawings_that_show_survive(content, kept):
    raw_page(content, b"/Properties << /Off 3 0 R >>", [b"<< /Type /OCG /Name (a) >>"])
    layers = b"/Catalog /OCProperties << /OCGs [3 0 R] /D << /OFF [3 0 R] >> >>"
    Path("b.pdf").write_bytes(Path("a.pdf").read_bytes().replace(b"/Catalog", layers))
    pypdfium2.PdfDocument("b.pdf").save("a.pdf")
    assert keep_text("--operator", "keep") == []
    assert len(paths_in(RESULT)) == kept
    assert images_in(RESULT) == []


def test_what_is_clipped_from_an_image_is_gone():
    pixels = bytes([200, 0, 0, 0, 200, 0])
    image = stream(
        pixels, b"/Subtype/Image/Width 2/Height 1/BitsPerComponent 8/ColorSpace/DeviceRGB"
    )
    raw_page(b"50 50 40 100 re W n 200 0 0 100 50 50 cm /I Do", b"/XObject << /I 3 0 R >>", [image])
    assert keep_text() == []
    run("pdfimages", "-png", RESULT, "inner")
    colours = Image.open("inner-000.png").convert("RGB").getcolors(10**6)
    assert not any(green > red + 50 for _, (red, green, _) in colours)
    assert picture_of(RESULT).getpixel((190, 550))[0] > 150


def test_a_page_that_cannot_be_rebuilt_is_a_picture_and_the_report_says_why():
    def faded(canvas):
        canvas.setFillAlpha(0.8)
        write_lines(canvas, LETTER)

    drawn_pdf(
        lambda canvas: write_lines(canvas, LETTER),
        faded,
        lambda canvas: canvas.drawImage(ImageReader(scanned(LETTER)), 0, 0, 420, HEIGHT),
    )
    reasons = {entry["page"]: entry["reason"] for entry in keep_text()}
    assert set(reasons) == {2, 3}
    assert "cannot be rebuilt" in reasons[2]
    assert reasons[3] == "it is a scan"
    assert poppler_text(RESULT).count("garden committee") == 3
    assert "quill" not in poppler_text(RESULT)


def test_a_page_that_would_look_different_is_a_picture():
    raw_page(b"BT /F 40 Tf 30 100 Td (Beans) Tj ET 1 g 0 110 400 6 re f")
    (entry,) = keep_text()
    assert "does not look as its source does" in entry["reason"]


@pytest.mark.parametrize("options", [(), ("--keep-text",)])
def test_persian_can_be_searched(options):
    line = f"سلام دوست عزیز، نامه شما رسید {ADDRESS} سپاس"
    printed_by_chromium(f"<p dir=rtl style='font-family:DejaVu Sans'>{line}</p>")
    hushpage("redact", "a.pdf", *RULES, *options, "-o", ".", code=None)
    assert "سلام دوست عزیز" in poppler_text(RESULT)
    assert "example" not in poppler_text(RESULT)
    assert bool(images_in(RESULT)) != bool(options)
