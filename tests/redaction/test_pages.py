"""Redacting PDFs and images, as a records officer would."""

import hashlib
import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from reportlab.graphics.barcode import code128, qr
from reportlab.graphics.shapes import Drawing
from reportlab.lib.utils import ImageReader
from support.pages import (
    HEIGHT,
    PROSE,
    ocr_text,
    picture_of,
    poppler_text,
    scanned,
    text_pdf,
    write_lines,
)
from support.pdfs import SQUARE, stream, write_pdf
from support.program import QUICK, ROOT, command, hushpage, noise
from support.text import BERT, NER, RULES

LETTER = ["Dear Ms. Quillfeather,", *PROSE, "Call 202-555-0147 or write to edda@example.org soon."]
VALUES = ["Quillfeather", "555", "edda"]


def redact(*arguments, detector=RULES, **options):
    return hushpage("redact", *arguments, *detector, **options)


def reported(path, *options, **more):
    redact(path, "--report", "r.json", "--overwrite", *options, **more)
    return json.loads(Path("r.json").read_text())["files"][0]


def assert_redacted(text):
    assert [value for value in VALUES if value in text] == []
    assert PROSE[1] in text


def test_a_pdf_is_rebuilt_with_the_kept_words_searchable():
    run = redact(text_pdf("a.pdf", LETTER))
    assert run.stdout.splitlines()[1].split()[2:] == ["clean", "1", "3", "yes", "no"]
    assert_redacted(poppler_text("a.redacted.pdf"))
    assert_redacted(ocr_text("a.redacted.pdf"))
    subprocess.run(["qpdf", "--check", "a.redacted.pdf"], check=True, capture_output=True)
    layer = pypdfium2.PdfDocument("a.redacted.pdf")[0].get_textpage()
    original = pypdfium2.PdfDocument("a.pdf")[0].get_textpage()
    places = [page.get_charbox(page.search("garden").get_next()[0]) for page in (layer, original)]
    assert places[0] == pytest.approx(places[1], abs=4)


@pytest.mark.parametrize(
    "entries",
    [b"/Rotate 90", b"/CropBox [20 5 100 105] /Rotate 270", b"/UserUnit 3", b"/UserUnit 500"],
)
def test_pages_keep_their_size_and_displayed_orientation(entries):
    path = write_pdf("a.pdf", [(entries, stream(SQUARE))])
    redact(path, "--operator", "unread=keep")
    sizes = [
        json.loads(hushpage("convert", name, *QUICK, "--raw", "--to=json", code=6).stdout)["pages"]
        for name in ("a.pdf", "a.redacted.pdf")
    ]
    assert sizes[1]["1"]["size"] == pytest.approx(sizes[0]["1"]["size"])
    before, after = (
        np.asarray(picture_of(name, dpi=dpi).resize((40, 40)), dtype=int)
        for name, dpi in (("a.pdf", 200), ("a.redacted.pdf", 4 if b"500" in entries else 200))
    )
    assert np.abs(before - after).mean() < 2


@pytest.mark.parametrize(
    ("name", "written", "kind"),
    [
        ("a.png", "a.redacted.png", "PNG"),
        ("a.JPG", "a.redacted.JPG", "JPEG"),
        ("a.webp", "a.redacted.webp", "WEBP"),
        ("a.tiff", "a.redacted.tiff", "TIFF"),
        ("a.heic", "a.redacted.jpg", "JPEG"),
    ],
)
def test_an_image_stays_an_image(name, written, kind):
    pytest.importorskip("pillow_heif").register_heif_opener()
    image = scanned(LETTER)
    image.save(name, dpi=(200, 200))
    redact(name)
    result = Image.open(written)
    assert (result.format, result.size) == (kind, image.size)
    assert Path(name).suffix in (".webp", ".heic") or round(result.info["dpi"][0]) == 200
    assert_redacted(ocr_text(written))


def test_a_fax_keeps_its_pages_and_its_coding():
    pages = [scanned(lines).convert("1", dither=Image.Dither.NONE) for lines in (PROSE, LETTER)]
    pages[0].save("a.tif", save_all=True, append_images=pages[1:], compression="group4")
    redact("a.tif")
    result = Image.open("a.redacted.tif")
    assert (result.n_frames, result.info["compression"]) == (2, "group4")
    assert picture_of("a.redacted.tif").tobytes() == pages[0].convert("RGB").tobytes()
    assert_redacted(ocr_text("a.redacted.tif", 1))


def test_the_content_decides_and_standard_input_works():
    Path("a.txt").write_bytes(text_pdf("a.pdf", LETTER).read_bytes())
    redact("a.txt")
    redact("-", stdin=Path("a.pdf").read_bytes())
    assert Path("stdin.redacted.pdf").read_bytes() == Path("a.redacted.pdf").read_bytes()
    Path("b.txt").write_text("A PDF begins with %PDF-1.7, says Mr. Velt.")
    assert redact("b.txt").stdout.endswith("says Mr. [PERSON_1].")


@pytest.mark.parametrize("turn", [4, 90])
def test_a_value_has_one_bar_that_follows_the_skew(turn):
    scanned([*PROSE, "Card 4111 1111 1111 1111 was used."], turn).save("a.png")
    (entry,) = reported("a.png")["removed"]
    (box,) = entry["boxes"]
    black = np.asarray(picture_of("a.redacted.png").crop(box).convert("L")) == 0
    assert (black.mean() < 0.8) == (turn == 4)
    assert 330 * 30 < black.sum() < 370 * 45


def test_bars_can_be_labelled():
    path = text_pdf("a.pdf", LETTER)
    for labels, wanted in ((["placeholder"], "PHONE"), (["b6", "phone=SECTION 40"], "SECTION 40")):
        entries = reported(path, *(f"--bar-label={label}" for label in labels))["removed"]
        box = next(entry["boxes"][0] for entry in entries if entry["type"] == "phone")
        bar = picture_of("a.redacted.pdf").crop([side * 200 / 72 for side in box])
        bar.point(lambda tone: 255 - tone).resize((600, 110)).save("bar.png")
        assert wanted in ocr_text("bar.png")


def test_one_person_has_one_placeholder_across_pages_and_kinds_of_file():
    Path("in").mkdir()
    text_pdf("in/a.pdf", ["Later Quillfeather paid."], ["Tenant: Edda Quillfeather"])
    scanned([*PROSE, "Ask Mr. Velt or Quillfeather."]).save("in/b.png")
    Path("in/c.txt").write_text("Velt met Quillfeather.")
    redact("in", "-o", "out", "--to", "text")
    results = [path.read_text().strip() for path in sorted(Path("out").iterdir())]
    assert results[0].split() == ["Later", "[PERSON_1]", "paid.", "Tenant:", "[PERSON_1]"]
    assert results[1].endswith("Ask Mr. [PERSON_2] or [PERSON_1].")
    assert results[2] == "[PERSON_2] met [PERSON_1]."


def test_a_value_goes_across_a_page_break_and_a_hyphen():
    first = [
        "Dear Ms. Quillfeather, your friend asked for Quill-",
        "feather and paid with 4111 1111",
    ]
    text = redact(
        text_pdf("a.pdf", first, ["1111 1111 at the door."]), "--to", "text"
    ).stdout.strip()
    assert "for [PERSON_1] and paid with [CARD_1]" in text
    assert text.endswith("[CARD_1] at the door.")


def test_a_forms_labels_give_its_values_away():
    def form(canvas):
        fields = [("Surname", "Quillfeather"), ("Occupation", "Pastry chef")]
        fields += [("Date of birth", "04/11/1983"), ("Date of loss", "05/19/2025")]
        for index, (label, value) in enumerate(fields):
            x, top = 30 + 180 * (index % 2), 130 + 36 * (index // 2)
            canvas.rect(x, HEIGHT - top - 36, 180, 36)
            write_lines(canvas, [label], x + 4, top + 11, 8)
            write_lines(canvas, [value], x + 4, top + 28)

    entries = reported(text_pdf("a.pdf", PROSE, draw=form))["removed"]
    assert [entry["type"] for entry in entries] == ["person", "birth_date"]
    text = poppler_text("a.redacted.pdf")
    assert all(words in text for words in ("Surname", "Pastry chef", "05/19/2025"))


def test_a_garbled_value_goes_by_its_shape_on_a_scan_only():
    lines = [*PROSE, "We saw 4111 1111 1111 1112 there."]
    scanned(lines).save("a.png")
    assert reported("a.png")["counts"] == {"card": 1}
    assert reported(text_pdf("b.pdf", lines))["counts"] == {}


def test_a_qr_code_too_damaged_to_decode_is_covered_or_flagged():
    def scratched(canvas):
        drawing = Drawing()
        drawing.add(qr.QrCodeWidget("Edda Quillfeather"))
        drawing.drawOn(canvas, 260, 60)
        canvas.setFillGray(1)
        canvas.rect(300, 70, 40, 22, stroke=0, fill=1)

    file = reported(text_pdf("a.pdf", PROSE, draw=scratched))
    # zxing 2 finds it, and 1.4 does not.
    assert (set(file["counts"]), file["verdict"]) in [({"barcode"}, "clean"), (set(), "review")]


def test_barcodes_are_covered():
    def codes(canvas):
        code128.Code128("K4471920", barHeight=40, barWidth=1).drawOn(canvas, 20, 80)
        drawing = Drawing()
        drawing.add(qr.QrCodeWidget("Edda Quillfeather"))
        drawing.drawOn(canvas, 260, 60)

    file = reported(text_pdf("a.pdf", PROSE, draw=codes))
    assert (file["counts"], file["verdict"]) == ({"barcode": 2}, "clean")
    ink = np.asarray(picture_of("a.pdf").convert("L"))[400:] < 128
    assert not np.asarray(picture_of("a.redacted.pdf").convert("L"))[400:][ink].any()
    scanned(PROSE, 2, codes).save("b.png")
    assert reported("b.png")["counts"]["barcode"] == 2


def test_every_format_is_cleaned_pictures_too():
    photo = noise(500, 300).resize((1000, 600)).point(lambda tone: tone // 2)
    photo.paste(scanned(["Call 202-555-0199 today"]).crop((60, 80, 560, 180)), (250, 250))
    path = text_pdf(
        "Quillfeather.pdf",
        LETTER,
        draw=lambda canvas: canvas.drawImage(ImageReader(photo), 30, 10, 240, 144),
    )
    redact(path, "--to", "md,html,json,text,doctags", "--pictures", "embedded", "-o", "out")
    assert len(list(Path("out").iterdir())) == 5
    for result in Path("out").iterdir():
        text = result.read_text()
        assert [value for value in ("Quillfeather", "555-01", "edda@") if value in text] == []
    from docling_core.types.doc import DoclingDocument

    (picture,) = DoclingDocument.load_from_json(*Path("out").glob("PERSON-*.json")).pictures
    picture.image.pil_image.save("picture.png")
    assert "555" not in ocr_text("picture.png")
    assert (np.asarray(picture.image.pil_image).sum(axis=2) == 0).sum() > 3000


def test_a_models_reading_is_searched_and_cleaned_too():
    run = redact(text_pdf("a.pdf", LETTER), *QUICK, "--to", "text")
    assert_redacted(" ".join(run.stdout.split()))


def old_box(canvas):
    write_lines(canvas, ["Hidden Name"], top=200)
    canvas.rect(25, 92, 90, 22, fill=1)


def photograph(canvas):
    canvas.drawImage(
        ImageReader(noise(8, 8).resize((300, 300)).point(lambda t: t // 2)), 30, 20, 120, 120
    )


@pytest.mark.parametrize(("draw", "reason"), [(old_box, "covered_text"), (photograph, "picture")])
def test_what_a_person_should_look_at_is_a_claim_of_its_own(draw, reason):
    file = reported(text_pdf("a.pdf", LETTER, draw=draw))
    assert (file["verdict"], file["found_is_gone"], file["needs_a_look"]) == ("review", True, True)
    assert reason in [flag["reason"] for flag in file["flags"]]
    assert "a person should look" in redact("a.pdf", "--overwrite", "--strict", "-q", code=8).stderr
    redact(text_pdf("b.pdf", LETTER), "--strict")


def test_the_report_names_nobody():
    file = reported(text_pdf("edda_quillfeather-2024.pdf", ["Tenant: Edda Quillfeather", *LETTER]))
    report = Path("r.json").read_text().lower()
    assert [value for value in ("quill", "edda", "555-0147") if value in report] == []
    assert file["counts"] == {"person": 2, "phone": 1, "email": 1}
    (result,) = Path().glob("PERSON-2024-*.redacted.pdf")
    paths = Path("edda_quillfeather-2024.pdf"), result
    hashes = [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths]
    assert [file["sha256"], file["outputs"][0]["sha256"]] == hashes


def test_one_bad_file_does_not_stop_the_rest():
    Path("in").mkdir()
    Path("in/a.pdf").write_bytes(b"%PDF-1.7\n1 0 obj <<")
    good = (b"", stream(b""))
    write_pdf("in/b.pdf", [good, (b"", stream(b"not deflated", b"/Filter /FlateDecode")), good])
    text_pdf("in/c.pdf", LETTER)
    run = redact("in", "-o", "out", "--strict", code=6)
    assert '"in/a.pdf": the PDF is damaged' in run.stderr
    assert '"in/b.pdf", page 2 was not read' in run.stderr
    assert [line.split()[2] for line in run.stdout.splitlines()[1:]] == [
        "failed",
        "review",
        "clean",
    ]
    assert sorted(os.listdir("out")) == ["b.redacted.pdf", "c.redacted.pdf"]  # noqa: PTH208
    assert len(pypdfium2.PdfDocument("out/b.redacted.pdf")) == 3


def test_results_are_not_overwritten_and_a_run_resumes():
    text_pdf("a.pdf", ["Ask Mr. Velt."])
    text_pdf("b.pdf", ["Ask Mr. Quill or Velt."])
    redact("a.pdf", "--to", "pdf,text")
    assert "already exists" in redact("a.pdf", code=2).stderr
    redact(".", "--to", "pdf,text", "--skip-existing")
    assert Path("b.redacted.txt").read_text() == "Ask Mr. [PERSON_2] or [PERSON_1].\n"


def test_a_vault_restores_a_redacted_document(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "a long enough passphrase")
    redact(text_pdf("a.pdf", LETTER), "--to", "md", "--vault", "v", "-o", ".")
    assert "Quillfeather" in hushpage("restore", "a.redacted.md", "--vault", "v").stdout


@pytest.mark.parametrize("name", ["a.pdf", "a.tif", "a.png"])
def test_a_full_disk_leaves_nothing(name):
    scanned(LETTER).save(name)

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    assert "cannot write" in redact(name, "-o", "out", code=1, preexec_fn=limit).stderr
    assert list(Path("out").iterdir()) == []


@pytest.mark.parametrize("stage", ["check", "verify"])
def test_a_kill_leaves_nothing(stage):
    Path("tmp").mkdir()
    path = text_pdf("a.pdf", *[LETTER] * 40)
    words = command("redact", path, *RULES, "-o", "out", "--timings")
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, env={**os.environ, "TMPDIR": "tmp"}
    ) as job:
        assert any(f'"{stage}"'.encode() in line for line in job.stderr)
        job.kill()
    assert [*Path("out").iterdir(), *Path("tmp").iterdir()] == []


def test_a_value_that_the_files_own_syntax_could_spell_is_no_failure():
    file = reported(text_pdf("a.pdf", ["Sunlight", "Phone: 0102030405", "Account no. 99999966"]))
    assert (file["values"], file["found_is_gone"]) == (2, True)


def test_wrong_options_are_refused():
    path = text_pdf("a.pdf", LETTER)
    for option in (
        "--dpi=5",
        "--bar-label=nobody=x",
        "--report=a.redacted.pdf",
    ):
        redact(path, option, code=2)
    assert list(Path().iterdir()) == [path]


@pytest.mark.real_weights
def test_the_sample_with_a_real_detector():
    file = reported(ROOT / "samples/letter.pdf", detector=NER)
    assert (file["verdict"], file["counts"]["person"] > 1) == ("clean", True)
    (model,) = json.loads(Path("r.json").read_text())["models"]
    assert {name: len(digest) for name, digest in model["sha256"].items()} == {
        "adapter_model.safetensors": 64,
        "model.safetensors": 64,
    }


@pytest.mark.real_weights
def test_a_language_that_the_detector_does_not_know_is_flagged():
    lines = [
        "wir haben den Antrag erhalten und werden ihn in den nächsten",
        "Tagen prüfen, damit die Kosten für die Behandlung schnell und",
        "ohne weitere Fragen auf das angegebene Konto erstattet werden",
        "können und sich die Sache nicht noch weiter verzögert",
    ]
    file = reported(text_pdf("a.pdf", lines, PROSE), detector=BERT, code=8)
    assert file["flags"] == [{"reason": "language", "page": 1}]


@pytest.mark.parametrize("name", ["pdf417-05.png", "qr_bill_example.jpg"])
def test_real_barcodes(corpus, name):
    assert reported(corpus / "images" / name)["counts"]["barcode"] == 1
    assert "barcode" not in reported(name.replace(".", ".redacted."))["counts"]


def test_real_persian_digits_are_covered_and_flagged(corpus):
    file = reported(corpus / "bundle/persian_receipt.pdf")
    assert file["counts"]["unread"] >= 2
    assert "unread_writing" in [flag["reason"] for flag in file["flags"]]
