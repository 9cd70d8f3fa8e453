"""`convert --to pdf` and `ocr --to pdf`."""

import io
import re
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageOps
from reportlab.lib.utils import ImageReader
from support.pages import (
    HEIGHT,
    PROSE,
    WIDTH,
    check_pdf,
    drawn_pdf,
    inflated,
    picture_of,
    poppler_text,
    run,
    scanned,
    write_lines,
)
from support.program import hushpage

RESULT = Path("out/a.pdf")


def searchable(name, *options, command="convert"):
    hushpage(command, name, "--to", "pdf", "-o", "out", *options)
    check_pdf(RESULT)
    return " ".join(poppler_text(RESULT).split())


def shown(path, size):
    return Image.open(io.BytesIO(run("pdftoppm", "-gray", path))).resize(size, Image.Resampling.BOX)


def looks_like(image):
    size = (image.width // 16, image.height // 16)
    wanted = image.convert("L").resize(size, Image.Resampling.BOX)
    return ImageChops.difference(shown(RESULT, size), wanted).getextrema()[1] < 40


@pytest.mark.parametrize("command", ["convert", "ocr"])
def test_a_jpeg_is_kept_byte_for_byte_with_its_words_in_place(command):
    scanned(PROSE).save("a.jpg", dpi=(200, 200))
    assert searchable("a.jpg", command=command) == " ".join(PROSE)
    run("pdfimages", "-all", RESULT, "inner")
    assert Path("inner-000.jpg").read_bytes() == Path("a.jpg").read_bytes()
    found = re.search(
        r'xMin="(.*?)".*yMax="(.*?)">The<', run("pdftotext", "-bbox", RESULT, "-").decode()
    )
    assert [float(found[1]), float(found[2])] == pytest.approx([30, 52], abs=4)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_shown_as_its_camera_says(orientation):
    exif = Image.Exif()
    exif[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
    upright = scanned(PROSE)
    upright.save("b.png", exif=exif)
    exif[0x0112] = orientation
    ImageOps.exif_transpose(Image.open("b.png")).save("a.jpg", exif=exif)
    assert "garden committee" in searchable("a.jpg")
    assert looks_like(upright)


def test_a_scan_that_lies_on_its_side_is_turned():
    scanned(PROSE, 90).save("a.png")
    assert searchable("a.png") == " ".join(PROSE)
    assert looks_like(scanned(PROSE))


@pytest.mark.parametrize(
    ("name", "mode", "options", "coding"),
    [
        ("a.png", "L", {}, "image"),
        ("a.png", "P", {}, "image"),
        ("a.png", "RGBA", {}, "image"),
        ("a.jpg", "CMYK", {}, "jpeg"),
        ("a.tif", "1", {"compression": "group4", "strip_size": 10**7}, "ccitt"),
        ("a.tif", "1", {"compression": "group4"}, "image"),
        ("a.webp", "RGB", {"lossless": True}, "image"),
    ],
)
def test_each_kind_of_image_looks_as_it_did(name, mode, options, coding):
    image = scanned(PROSE).convert(mode, dither=Image.Dither.NONE)
    image.save(name, **options)
    assert "garden committee" in searchable(name)
    assert f" {coding} " in run("pdfimages", "-list", RESULT).decode().splitlines()[2][30:]
    assert looks_like(image)


def old_scan(canvas):
    canvas.drawImage(ImageReader(scanned(PROSE)), 0, 0, WIDTH, HEIGHT)
    text = canvas.beginText(30, 250)
    text.setTextRenderMode(3)
    text.textLine("Tbe gardcn comrnittee")
    canvas.drawText(text)


def scan_over_its_text(canvas):
    write_lines(canvas, ["Tbe gardcn comrnittee"])
    canvas.drawImage(ImageReader(scanned(PROSE)), 0, 0, WIDTH, HEIGHT)


def typed_page(canvas):
    write_lines(canvas, PROSE)
    canvas.linkURL("https://example.org/minutes", (30, 240, 90, 260))
    canvas.bookmarkPage("top")


@pytest.mark.parametrize("options", [(), ("--pdfa",)])
@pytest.mark.parametrize("scan", [old_scan, scan_over_its_text])
def test_an_old_layer_is_replaced_and_the_image_stays(scan, options):
    drawn_pdf(scan)
    assert searchable("a.pdf", *options) == " ".join(PROSE)
    assert ImageChops.difference(picture_of(RESULT), picture_of("a.pdf")).getbbox() is None


def test_a_page_with_sound_text_is_left_as_it_is():
    drawn_pdf(typed_page, old_scan)
    assert searchable("a.pdf") == " ".join(PROSE * 2)
    assert ImageChops.difference(picture_of(RESULT), picture_of("a.pdf")).getbbox() is None
    assert b"Helvetica" in run("pdffonts", RESULT)
    assert b"https://example.org/minutes" in run("pdfinfo", "-url", RESULT)


def test_its_own_result_comes_out_the_same_again():
    scanned(PROSE).save("b.png", dpi=(200, 200))
    hushpage("convert", "b.png", "--to", "pdf", "-o", ".")
    Path("b.pdf").rename("a.pdf")
    assert searchable("a.pdf") == " ".join(PROSE)


def test_only_the_chosen_pages_are_written():
    drawn_pdf(old_scan, typed_page, old_scan)
    searchable("a.pdf", "--pages", "2")
    assert len(pypdfium2.PdfDocument(RESULT)) == 1


def test_the_fields_of_other_pages_do_not_come_along():
    def form(name):
        def draw(canvas):
            write_lines(canvas, PROSE)
            canvas.acroForm.textfield(name=name, value=f"Zq{name}qz", x=30, y=100)

        return draw

    drawn_pdf(form("first"), form("second"))
    assert "Zqsecondqz" in searchable("a.pdf", "--pages", "2")
    assert b"Zqfirstqz" not in inflated(RESULT)
    searchable("a.pdf", "--overwrite")
    assert b"/AcroForm" in inflated(RESULT)


def test_the_input_is_never_overwritten():
    before = drawn_pdf(typed_page).read_bytes()
    result = hushpage("convert", "a.pdf", "--to", "pdf", "-o", ".", "--overwrite", code=2)
    assert "it is an input" in result.stderr
    assert Path("a.pdf").read_bytes() == before


def test_what_cannot_become_a_pdf_is_refused():
    Path("a.txt").write_text("Beans")
    assert "only a PDF or an image" in hushpage("convert", "a.txt", "--to", "pdf", code=3).stderr
    assert "--pdfa needs --to pdf" in hushpage("convert", "a.txt", "--pdfa", code=2).stderr
