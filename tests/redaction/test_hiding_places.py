"""A string planted wherever a file can hide one is gone, by Poppler, qpdf and Tesseract."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image, ImageOps, PngImagePlugin
from support.pages import PROSE, inflated, ocr_text, picture_of, poppler_text, run, scanned
from support.pdfs import stream, write_pdf
from support.program import hushpage
from support.text import RULES

PLACES = [
    "boxed", "pixels", "layer", "white", "faint", "form", "cropped", "optional", "info", "xmp",
    "bookmark", "link", "note", "field", "attachment", "thumbnail", "alt", "actual", "revision",
    "font", "script", "label",
]  # fmt: skip


def planted(place):
    return f"Zq{place}qz".encode()


def shown(place, y, prefix=b""):
    return b"q %s BT /F 14 Tf 40 %d Td (%s) Tj ET Q\n" % (prefix, y, planted(place))


def hiding_pdf():
    scan = io.BytesIO()
    scanned([planted("pixels").decode()]).crop((60, 90, 400, 170)).save(scan, "JPEG")
    content = b"".join(
        [
            b"/P << /MCID 0 /Alt (%s) >> BDC\n" % planted("alt"),
            b"BT /F 14 Tf 40 370 Td (The garden committee met in the library.) Tj ET EMC\n",
            shown("boxed", 340) + b"35 333 130 24 re f\n",
            b"q 120 0 0 28 40 290 cm /Scan Do Q 35 285 130 38 re f\n",
            shown("layer", 260, b"3 Tr"),
            shown("white", 230, b"1 g"),
            shown("faint", 200, b"0.97 g"),
            b"/Form Do\n",
            shown("cropped", 20),
            b"/OC /Off BDC " + shown("optional", 140) + b"EMC\n",
            b"/Span << /ActualText (%s) >> BDC 300 110 2 2 re f EMC\n" % planted("actual"),
        ]
    )
    image = b"/Subtype /Image /Width 340 /Height 80 /BitsPerComponent 8 /ColorSpace /DeviceRGB"
    extra = [
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Name /%s >>" % planted("font"),
        stream(scan.getvalue(), image + b" /Filter /DCTDecode"),
        stream(
            shown("form", 170, b"1 g"),
            b"/Subtype /Form /BBox [0 0 400 400] /Resources << /Font << /F 3 0 R >> >>",
        ),
        b"<< /Type /OCG /Name (Draft) >>",
        stream(b"<x:xmpmeta>%s</x:xmpmeta>" % planted("xmp"), b"/Type /Metadata /Subtype /XML"),
        b"<< /Title (%s) /Parent 9 0 R >>" % planted("bookmark"),
        b"<< /Type /Outlines /First 8 0 R /Last 8 0 R /Count 1 >>",
        b"<< /Subtype /Widget /FT /Tx /T (a) /V (%s) /F 2 /Rect [40 60 200 80] >>"
        % planted("field"),
        stream(planted("attachment"), b"/Type /EmbeddedFile"),
        stream(
            planted("thumbnail"), b"/Width 13 /Height 1 /BitsPerComponent 8 /ColorSpace /DeviceGray"
        ),
        b"<< /Author (%s) >>" % planted("info"),
        b"(%s)" % planted("revision"),
    ]
    page = (
        b"/MediaBox [0 0 400 400] /CropBox [0 50 400 400] /Thumb 12 0 R /Resources << /Font"
        b" << /F 3 0 R >> /XObject << /Scan 4 0 R /Form 5 0 R >> /Properties << /Off 6 0 R >> >>"
        b" /Annots [10 0 R << /Subtype /Link /Rect [40 365 90 385] /Border [0 0 0] /A << /S /URI"
        b" /URI (https://example.org/%s) >> >> << /Subtype /Text /Rect [350 300 370 320]"
        b" /Contents (%s) >>]" % (planted("link"), planted("note"))
    )
    catalog = (
        b"/Metadata 7 0 R /Outlines 9 0 R /AcroForm << /Fields [10 0 R] >>"
        b" /OCProperties << /OCGs [6 0 R] /D << /OFF [6 0 R] >> >>"
        b" /Names << /EmbeddedFiles << /Names [(a) << /F (a) /EF << /F 11 0 R >> >>] >> >>"
        b" /OpenAction << /S /JavaScript /JS (%s) >> /PageLabels << /Nums [0 << /P (%s) >>] >>"
        % (planted("script"), planted("label"))
    )
    first = write_pdf("a.pdf", [(page, stream(content))], catalog, extra).read_bytes()
    previous = int(re.findall(rb"startxref\n(\d+)", first)[0])
    update = b"14 0 obj\n(revised)\nendobj\n"
    table = b"xref\n14 1\n%010d 00000 n \n" % len(first)
    trailer = b"trailer << /Root 1 0 R /Info 13 0 R /Size 17 /Prev %d >>\n" % previous
    end = b"startxref\n%d\n%%%%EOF\n" % (len(first) + len(update))
    Path("a.pdf").write_bytes(first + update + table + trailer + end)


def found_in(content):
    return [place for place in PLACES if planted(place).lower() in content.lower()]


@pytest.mark.parametrize("form", [(), ("--keep-text",)])
def test_nothing_of_a_pdf_survives_but_what_it_shows(form):
    hiding_pdf()
    assert set(PLACES) - set(found_in(Path("a.pdf").read_bytes())) == {"pixels"}
    options = ("--to", "pdf,md,html,json,text", "--pictures", "embedded", "--report", "out/r.json")
    result = hushpage("redact", "a.pdf", *RULES, *options, *form, "-o", "out")
    pdf = Path("out/a.redacted.pdf")
    # With the contrast raised, a faint trace would be black.
    picture_of(pdf).point(lambda tone: 255 * (tone == 255)).save("raised.png")
    views = [poppler_text(pdf), ocr_text(pdf), ocr_text("raised.png")]
    assert all("garden committee" in view for view in views[:2])
    views += [result.stdout, result.stderr]
    files = [path.read_bytes() for path in Path("out").glob("*.*")]
    assert found_in(b"".join([inflated(pdf), *files, *(view.encode() for view in views)])) == []
    assert picture_of(pdf).crop((100, 510, 500, 570)).getcolors() == [(24_000, (255, 255, 255))]
    assert len(run("pdfimages", "-list", pdf).splitlines()) == (2 if form else 3)
    assert pdf.read_bytes().count(b"%%EOF") == 1


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.webp"])
def test_nothing_of_an_image_survives_but_what_it_shows(name):
    exif = Image.Exif()
    exif[0x013B], exif[0x0112] = "Zqartistqz", 6
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "Zqchunkqz")
    stored = scanned(PROSE, 90)
    stored.save(name, exif=exif, pnginfo=text, comment="Zqcommentqz", xmp=b"Zqxmpqz")
    with Path(name).open("ab") as file:
        file.write(b"Zqtailqz")
    assert b"Zqartistqz" in Path(name).read_bytes()
    hushpage("redact", name, *RULES)
    result = Path(name.replace(".", ".redacted."))
    assert not re.search(rb"Zq[a-z]+qz", result.read_bytes())
    assert ImageOps.exif_transpose(Image.open(result)).size == stored.size[::-1]


def test_transparent_pixels_keep_no_colour():
    image = scanned(PROSE).convert("RGBA")
    image.putalpha(0)
    image.save("a.png")
    hushpage("redact", "a.png", *RULES)
    assert len(Image.open("a.redacted.png").convert("RGBA").getcolors()) == 1


@pytest.mark.parametrize(
    "name",
    [
        "commented-xmp",
        "pdflatex-outline",
        "with-attachment",
        "tagged",
        "PDF_2.0_via_incremental_save",
    ],
)
@pytest.mark.parametrize("form", [(), ("--keep-text",)])
def test_real_files_keep_only_pages(corpus, name, form):
    hushpage("redact", corpus / f"documents/{name}.pdf", *RULES, *form)
    keys = rb"/(Metadata|Info|Dests|EmbeddedFiles|Annots|RoleMap|FontFile2?)\b"
    assert re.search(keys, inflated(corpus / f"documents/{name}.pdf"))
    assert not re.search(keys, inflated(f"{name}.redacted.pdf"))
    assert Path(f"{name}.redacted.pdf").read_bytes().count(b"%%EOF") == 1


def test_a_real_exif_thumbnail_is_gone(corpus):
    hushpage("redact", corpus / "images/flower.jpg", *RULES)
    assert (corpus / "images/flower.jpg").read_bytes().count(b"\xff\xd8\xff") > 1
    assert Path("flower.redacted.jpg").read_bytes().count(b"\xff\xd8\xff") == 1
    assert not Image.open("flower.redacted.jpg").getexif()
