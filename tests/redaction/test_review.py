"""Scanning to a findings file, editing it, and applying it."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from support.pages import PROSE, ocr_text, page_furniture, poppler_text, scanned, text_pdf
from support.program import ROOT, hushpage, noise
from support.text import RULES

LETTER = ["Dear Ms. Quillfeather,", *PROSE, "Call 202-555-0147 or write to edda@example.org soon."]
FILE = Path("found/a.findings.json")


def scan(path="a.pdf"):
    hushpage("scan", path, *RULES, "-o", "found", "--overwrite")
    return json.loads(FILE.read_text())


def apply(findings, *options, path="a.pdf", **more):
    FILE.write_text(json.dumps(findings, sort_keys=True))
    return hushpage("redact", path, "--findings", FILE, "--overwrite", *options, **more)


def test_unedited_findings_give_what_redact_gives_with_no_ocr_or_model(monkeypatch):
    scanned(LETTER, 2).save("a.pdf", resolution=200)
    hushpage("redact", "a.pdf", *RULES, "-o", "direct", "--to", "pdf,md")
    scan()
    Path("no-languages").mkdir()
    monkeypatch.setenv("TESSDATA_PREFIX", "no-languages")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    hushpage("scan", "a.pdf", *RULES, code=5)
    hushpage("redact", "a.pdf", "--findings", "found", "-o", "out", "--to", "pdf,md")
    results = [
        {path.name: path.read_bytes() for path in Path(f).iterdir()} for f in ("direct", "out")
    ]
    assert results[0] == results[1]
    assert sorted(results[0]) == ["a.redacted.md", "a.redacted.pdf"]


def test_the_file_is_private_even_where_it_replaces_one_that_was_not():
    text_pdf("a.pdf", LETTER)
    findings = scan()
    FILE.chmod(0o644)
    assert scan() == findings
    assert FILE.stat().st_mode & 0o777 == 0o600
    assert findings["sha256"] == hashlib.sha256(Path("a.pdf").read_bytes()).hexdigest()
    assert json.loads(hushpage("scan", "a.pdf", *RULES).stdout) == findings


def test_a_reviewer_rejects_and_adds():
    text_pdf("a.pdf", LETTER, ["The GARDEN Committee has 202-555-0147 too."])
    findings = scan()
    assert [f["type"] for f in findings["findings"]] == ["person", "phone", "email", "phone"]
    findings["findings"][1]["accept"] = False
    findings["terms"] = ["garden committee", {"text": "frost", "type": "location"}]
    findings["rectangles"] = [{"page": 1, "box": [35, 75, 40, 80]}]
    apply(findings, "--to", "pdf,text")
    text = " ".join(Path("a.redacted.txt").read_text().split())
    assert "The [PERSONAL_2] met" in text
    assert "[PERSONAL_1] agreed" in text
    assert "first [LOCATION_1] arrives" in text
    assert "Call 202-555-0147" in text
    assert text.endswith("The [PERSONAL_2] has [PHONE_1] too.")
    for view in (poppler_text("a.redacted.pdf"), ocr_text("a.redacted.pdf")):
        assert "agreed" in view
        assert [word for word in ("embers", "committee", "frost") if word in view] == []


@pytest.mark.parametrize("draw", [None, page_furniture])
def test_a_term_is_found_across_a_page_break(draw):
    pages = [*PROSE, "They called it the Blue"], ["Heron plan, and no Heron is Blue.", *PROSE]
    text_pdf("a.pdf", *pages, draw=draw)
    apply(scan() | {"terms": ["blue heron"]}, "--to", "pdf,text")
    text = " ".join(Path("a.redacted.txt").read_text().split())
    assert "it the [PERSONAL_1]" in text
    assert "[PERSONAL_1] plan, and no Heron is Blue." in text
    left = poppler_text("a.redacted.pdf")
    assert (left.count("Blue"), left.count("Heron")) == (1, 1)


@pytest.mark.parametrize("draw", [None, page_furniture])
@pytest.mark.parametrize("is_reviewed", [False, True])
def test_a_term_on_the_command_line_goes_with_or_without_findings(is_reviewed, draw):
    pages = [*PROSE, "They called it the Blue"], ["Heron plan, and no Heron is Blue.", *PROSE]
    text_pdf("blue_heron.pdf", *pages, draw=draw)
    hushpage("scan", "blue_heron.pdf", *RULES, "-o", "found")
    options = ("--findings", "found") if is_reviewed else RULES
    hushpage("redact", "blue_heron.pdf", *options, "--term", "blue heron", "-o", ".")
    left = poppler_text(*Path().glob("PERSONAL-*.redacted.pdf"))
    assert (left.count("Blue"), left.count("Heron")) == (1, 1)


@pytest.mark.parametrize("suffix", ["png", "webp", "pdf"])
@pytest.mark.parametrize("is_grainy", [False, True])
def test_pixels_inside_fixed_regions_do_not_reach_the_output(suffix, is_grainy):
    page = scanned(PROSE)
    if is_grainy:
        page.paste(noise(1100, 400).point(lambda tone: 200 + tone // 8), (0, 380))
    box, name, results = (203, 411, 517, 466), f"a.{suffix}", []

    def save():
        if suffix != "pdf":
            return page.save(name, lossless=True)
        from reportlab.lib.utils import ImageReader

        text_pdf(name, [], draw=lambda canvas: canvas.drawImage(ImageReader(page), 0, 0, 420, 300))

    save()
    findings = scan(name)
    scale = 420 / page.width if suffix == "pdf" else 1
    findings["rectangles"] = [{"page": 1, "box": [side * scale for side in box]}]
    for filling in ("red", noise(314, 55), scanned(["Quillfeather"]).crop((60, 100, 374, 155))):
        page.paste(filling, box)
        save()
        findings["sha256"] = hashlib.sha256(Path(name).read_bytes()).hexdigest()
        apply(findings, path=name)
        results.append(Path(f"a.redacted.{suffix}").read_bytes())
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"sha256": "0" * 64}, "of another file"),
        ({"version": 2}, "version 2"),
        ({"term": ["x"]}, "the key term is not one of"),
        ({"terms": ["--"]}, "terms.0 must have a letter"),
        ({"rectangles": [{"page": 1, "box": [9, 9, 9, 40]}]}, "rectangles.0.box covers nothing"),
        ({"rectangles": [{"page": 1, "box": [500, 9, 600, 40]}]}, "covers nothing"),
        ({"rectangles": [{"page": 2, "box": [0, 0, 9, 9]}]}, "must be from 1 to 1"),
        ({"findings": [{"page": 1, "words": [999]}]}, "not a word of that page"),
        ({"findings": [{"page": 1, "text": "garden"}]}, "must have words or regions"),
        ({"findings": [{"page": 1, "words": [0], "accept": "no"}]}, "true or false"),
        ({"findings": [], "pages": []}, "each of its pages"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(edit, words):
    text_pdf("a.pdf", LETTER)
    assert words in apply(scan() | edit, code=2).stderr
    assert not Path("a.redacted.pdf").exists()


def test_a_value_that_survives_is_exit_7_and_leaves_no_output():
    text_pdf("a.pdf", LETTER)
    Path("b.pdf").write_bytes(b"%PDF-1.7")
    findings = scan()
    findings["pages"][0]["blocks"].append({"kind": "text", "text": "edda@example.org"})
    run = apply(findings, "b.pdf", "--to", "pdf,md", "-o", "out", code=7)
    assert "failed verification and was not saved" in run.stderr
    assert "edda" not in run.stderr
    assert list(Path("out").iterdir()) == []


def test_a_text_file_is_never_passed_through_unsearched():
    text_pdf("a.pdf", LETTER)
    Path("b.txt").write_text("Ask Mr. Velt.")
    assert "of another file" in apply(scan(), "b.txt", "-o", "out", code=6).stderr
    assert [path.name for path in Path("out").iterdir()] == ["a.redacted.pdf"]


def test_findings_may_lie_beside_their_files():
    text_pdf("a.pdf", LETTER)
    hushpage("scan", ".", *RULES, "-o", ".")
    hushpage("redact", ".", "--findings", ".", "-o", "out")
    assert [path.name for path in Path("out").iterdir()] == ["a.redacted.pdf"]


def test_a_stored_file_of_version_1_still_applies():
    shutil.copy(ROOT / "tests/data/findings-1/a.pdf", "a.pdf")
    run = hushpage("redact", "a.pdf", "--findings", ROOT / "tests/data/findings-1", "--to", "text")
    assert " ".join(run.stdout.split()) == "Ask Mr. [PERSON_1] now. 1. Beans Crop Beds Leeks 2"
