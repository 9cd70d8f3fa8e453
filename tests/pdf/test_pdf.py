import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas
from support.pages import PROSE, ocr_text, poppler_text, read, text_pdf
from support.pdfs import SQUARE, blank_pdf, plain_pdf, stream, write_pdf
from support.program import QUICK, TINY, convert, hushpage, pixels, render


def pages_of(run):
    return json.loads(run.stdout)["pages"]


def ink_box(image):
    rows, columns = np.nonzero(image[..., 0] < 128)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


@pytest.mark.parametrize(
    ("rotation", "size", "box"),
    [
        (0, (80, 100), (0, 65, 20, 95)),
        (90, (100, 80), (5, 0, 35, 20)),
        (270, (100, 80), (65, 60, 95, 80)),
    ],
)
def test_a_page_is_cropped_and_rotated(rotation, size, box):
    outside = b" 0 150 100 50 re f"
    entries = b"/CropBox [20 5 100 105] /Rotate %d" % rotation
    path = write_pdf("a.pdf", [(entries, stream(SQUARE + outside))])
    image = render(path, dpi=72)
    assert image.shape[1::-1] == size
    assert ink_box(image) == box
    page = pages_of(convert(path, *QUICK, "--to", "json", code=6))["1"]
    assert (page["size"]["width"], page["size"]["height"]) == size


def test_user_unit_scales_a_page_within_the_pixel_budget():
    letter = (b"/MediaBox [0 0 8.5 11] /UserUnit 72", stream(b"1 1 6.5 9 re f"))
    path = write_pdf("a.pdf", [letter, (b"/UserUnit 500", stream(SQUARE))])
    assert ink_box(render(path)) == (144, 144, 1080, 1440)
    assert render(path, 2).shape == (5792, 2896, 3)
    poster = pages_of(convert(path, *QUICK, "--to", "json", code=6))["2"]
    assert poster["size"] == {"width": 50_000, "height": 100_000}


def encrypted(path, user):
    canvas = Canvas(path, encrypt=StandardEncryption(user, "owner", canPrint=0, strength=128))
    canvas.showPage()
    canvas.save()


def test_a_password_opens_a_file(monkeypatch):
    encrypted("locked.pdf", "sésame")
    run = convert("locked.pdf", "-o", "out", code=4)
    assert '"locked.pdf": it needs a password' in run.stderr
    assert "wrong" in convert("locked.pdf", "--password", "guess", code=4).stderr
    assert list(Path("out").iterdir()) == []
    convert("locked.pdf", "--reader", TINY, "--pdf-password", "owner")
    monkeypatch.setenv("HUSHPAGE_PASSWORD", "owner")
    convert("locked.pdf", "--reader", TINY)


def test_an_owner_password_alone_is_no_obstacle():
    encrypted("open.pdf", "")
    convert("open.pdf", "--reader", TINY)
    convert("open.pdf", "--reader", TINY, "--password", "meant for another file")


@pytest.mark.parametrize("catalog", [b"", b"/NeedAppearances true"])
def test_a_filled_field_without_an_appearance_is_drawn(catalog):
    field = b"<< /Type /Annot /Subtype /Widget /FT /Tx /T (a) /V (Bar) /F 4"
    field += b" /Rect [10 150 90 180] /DA (/Helv 20 Tf 0 g) >>"
    form = b"/AcroForm << /Fields [3 0 R] %s >>" % catalog
    path = write_pdf("form.pdf", [(b"/Annots [3 0 R]", stream(b""))], form, [field])
    left, top, right, bottom = ink_box(render(path, dpi=72))
    assert 10 <= left < right - 20 <= 70
    assert 20 <= top < bottom - 10 <= 40


def test_a_dynamic_form_is_refused():
    path = write_pdf("xfa.pdf", [(b"", stream(b""))], b"/NeedsRendering true")
    assert "dynamic XFA" in convert(path, code=3).stderr


def test_a_blank_page_is_empty_unless_raw():
    run = convert(blank_pdf("blank.pdf"), *QUICK, "--to", "json")
    assert json.loads(run.stdout)["texts"] == []
    assert list(pages_of(run)) == ["1"]
    assert convert("blank.pdf", *QUICK, "--raw", code=6).stdout != ""


BROKEN_IMAGE = stream(
    b"no JPEG",
    b"/Subtype /Image /Width 9 /Height 9 /BitsPerComponent 8"
    b" /ColorSpace /DeviceGray /Filter /DCTDecode",
)


@pytest.mark.parametrize(
    "page",
    [
        (b"", stream(b"not deflated at all", b"/Filter /FlateDecode")),
        (b"", b"42"),
        (b"/Contents 99 0 R", b"null"),
        (b"/Resources << /XObject << /I 3 0 R >> >>", stream(b"100 0 0 200 0 0 cm /I Do")),
    ],
)
def test_an_unreadable_page_keeps_its_number_and_the_others_arrive(page):
    good = (b"", stream(SQUARE))
    path = write_pdf("long.pdf", [good, page, good], extra=[BROKEN_IMAGE])
    run = convert(path, *QUICK, "--to", "json", code=6)
    statuses = {number: page["hushpage_status"] for number, page in pages_of(run).items()}
    assert statuses == {"1": "token_limit", "2": "failed", "3": "token_limit"}
    assert '"long.pdf", page 2 was not read' in run.stderr
    assert convert(path, *QUICK, "--pages", 2, code=3).stdout == ""


def test_a_partly_damaged_page_is_read_and_reported():
    parts = [stream(SQUARE), stream(b"not deflated", b"/Filter /FlateDecode")]
    path = write_pdf("a.pdf", [(b"/Contents [3 0 R 4 0 R]", b"null")], extra=parts)
    run = convert(path, *QUICK, "--to", "json", code=6)
    assert pages_of(run)["1"]["hushpage_status"] == "damaged"
    assert json.loads(run.stdout)["texts"] != []


def test_a_sound_compressed_blank_page_is_no_failure():
    path = write_pdf("a.pdf", [(b"", stream(zlib.compress(b"q Q"), b"/Filter /FlateDecode"))])
    assert convert(path, *QUICK).stderr == ""


def test_chosen_pages_keep_their_numbers():
    path = plain_pdf("a.pdf", 5)
    assert list(pages_of(convert(path, *QUICK, "--pages", "4-,2", "--to", "json", code=6))) == [
        "2",
        "4",
        "5",
    ]
    assert "no page 6" in convert(path, "--pages", 6, code=2).stderr


def test_limits_and_damage_are_refused_before_the_model_loads():
    unusable = ("--reader", "absent")
    assert (
        "limit of 10000 pages" in convert(plain_pdf("long.pdf", 10_001), *unusable, code=3).stderr
    )
    Path("cut.pdf").write_bytes(b"%PDF-1.7\n1 0 obj <<")
    assert "damaged" in convert("cut.pdf", *unusable, code=3).stderr
    with Path("huge.pdf").open("wb") as file:
        file.truncate(3 << 30)
    assert "limit of 2048 MiB" in convert("huge.pdf", *unusable, code=3).stderr


def test_a_missing_pdfium_is_explained(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PDFIUM", "absent.so")
    assert "needs PDFium" in convert(plain_pdf("a.pdf"), code=3).stderr


@pytest.mark.parametrize(
    ("name", "page", "password"),
    [
        ("2305.03393v1-pg9", 1, ""),
        ("2206.01062_pg3", 1, "1234"),
        ("code_and_formula", 2, ""),
        ("ocr_test", 1, ""),
    ],
)
def test_real_pages_are_the_goldens_pixels(corpus, name, page, password):
    expected = pixels(Image.open(corpus / f"goldens/{name}.p{page}.png"))
    assert np.array_equal(
        render(corpus / f"documents/{name}.pdf", page, password=password), expected
    )


def test_real_special_cases(corpus):
    documents = corpus / "documents"
    assert render(documents / "issue-1054-example.pdf", dpi=72).shape == (842, 596, 3)
    assert render(documents / "habibi-rotated.pdf", dpi=72).shape == (596, 842, 3)
    assert render(documents / "issue19176.pdf", dpi=72).shape == (792, 612, 3)
    poster = pages_of(convert(documents / "poster.pdf", *QUICK, "--raw", "--to=json", code=6))["1"]
    assert poster["size"] == {"width": 18_000, "height": 36_000}
    assert render(documents / "r6-owner-password.pdf").min() < 128
    assert render(documents / "form_acrobatReader.pdf").min() < 128
    locked = documents / "libreoffice-writer-password.pdf"
    assert render(locked, password="openpassword").min() < 128
    assert convert(locked, code=4).stdout == ""
    assert "dynamic XFA" in convert(documents / "livecycle.pdf", code=3).stderr


@pytest.mark.parametrize(
    "inherited",
    [b"", b"/CropBox [5 50 100 150]", b"/Rotate 90"],
)
def test_a_page_with_a_typed_note_keeps_the_box_and_fonts_that_it_inherits(inherited):
    note = b"/Annots [<< /Subtype /FreeText /F 4 /Rect [10 60 50 75] /AP << /N 3 0 R >> >>]"
    look = stream(b"BT /F 9 Tf 2 3 Td (Seen) Tj ET", b"/Subtype /Form /BBox [0 0 40 15]")
    text = stream(b"BT /F 6 Tf 10 100 Td (Write iii@example.org) Tj ET")
    font = b"/Resources << /Font << /F << /Subtype /Type1 /BaseFont /Courier >> >> >> "
    write_pdf("a.pdf", [(note, text)], extra=[look], tree=font + inherited)
    hushpage("redact", "a.pdf", "--detector", "none", "--dpi", 600)
    assert "Write" in poppler_text("a.redacted.pdf")
    assert "example" not in ocr_text("a.redacted.pdf")
    assert ink_box(render("a.redacted.pdf")) == pytest.approx(ink_box(render("a.pdf")), abs=5)


def test_a_header_may_come_late_but_not_within_an_archive():
    content = text_pdf("a.pdf", PROSE).read_bytes()
    Path("late.pdf").write_bytes(b"Notice: undefined index\n" * 100 + content)
    assert read("late.pdf") == read("a.pdf")
    Path("packed.pdf").write_bytes(b"PK\3\4\0" + b"x" * 2000 + content)
    convert("packed.pdf", "--reader", "text", code=3)


def test_a_file_that_is_pinned_to_a_page_is_named():
    pin = b"/Annots [<< /Subtype /FileAttachment /F 2 /Rect [0 0 9 9] /FS << /F (notes.txt) >> >>]"
    write_pdf("a.pdf", [(pin, stream(b""))])
    assert '"notes.txt" is left out' in convert("a.pdf", "--reader", "text", code=6).stderr
