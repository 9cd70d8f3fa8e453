"""Choosing an OCR engine, and PP-OCR on its real weights."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont
from support import scans
from support.mock_hub import MockHub
from support.pages import checked, read
from support.program import hushpage
from support.scans import LETTER, letter

WORDS = " ".join(LETTER).split()


@pytest.fixture
def ppocr():
    folder = Path(os.environ.get("HUSHPAGE_PPOCR", ""))
    if not (folder / "rec").is_dir():
        pytest.skip("HUSHPAGE_PPOCR names no folder of PP-OCR's weights; `make test` makes one")
    return folder


@pytest.fixture
def page():
    letter().save("a.png")
    return "a.png"


def engine_of(path, *options):
    return checked(path, *options, code=None)[1]["evidence"]["ocr_engine"]


@pytest.mark.parametrize("harm", [scans.turned, scans.skewed, scans.tinted, scans.faded])
def test_ppocr_reads_a_harmed_page(ppocr, harm):
    harm(letter(), random.Random(0)).save("a.png")
    text, report = checked("a.png", "--ocr", ppocr, code=None)
    assert set(WORDS) <= set(text.split())
    assert report["evidence"]["ocr_engine"] == "ppocr"


def test_every_command_names_its_engine(ppocr, page):
    line = json.loads(hushpage("ocr", page, "--ocr", ppocr, "--json").stdout)
    assert (line["ocr_engine"], line["text"].split()) == ("ppocr", WORDS)
    for engine, name in ((ppocr, "ppocr"), ("tesseract", "tesseract")):
        options = ("--detector", "none", "--ocr", engine, "--report", "r.json", "--overwrite")
        hushpage("redact", page, "-o", "out", *options)
        entry = json.loads(Path("r.json").read_text())["files"][0]
        assert (entry["ocr_engines"], entry["counts"]) == ([name], {"email": 1, "phone": 1})


def test_persian_goes_to_tesseract(ppocr, page):
    image = Image.new("L", (1100, 260), 255)
    font = ImageFont.truetype("DejaVuSans.ttf", 44)
    for row, line in enumerate(
        ["این نامه برای اعضای انجمن نوشته شده است", "باغ در بهار پر از گل و درخت است"]
    ):
        ImageDraw.Draw(image).text((1050, 40 + 90 * row), line, 0, font, anchor="ra")
    image.save("b.png")
    assert engine_of("b.png", "--ocr", ppocr) == "tesseract"
    assert engine_of(page, "--ocr", ppocr, "--lang", "fas+eng") == "tesseract"
    assert engine_of(page, "--ocr", ppocr, "--lang", "deu+chi_sim") == "ppocr"


def test_auto_takes_ppocr_once_it_is_pulled(ppocr, page, monkeypatch, tmp_path):
    hub = MockHub(ppocr / "det")
    hub.folders = {f"PP-OCRv6_small_{part}_safetensors": ppocr / part for part in ("det", "rec")}
    monkeypatch.delenv("HUSHPAGE_OCR")
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    assert (engine_of(page), hub.requests) == ("tesseract", [])
    folder = Path(hushpage("models", "pull", "ppocr").stdout.strip())
    hub.shutdown()
    assert str(folder) in hushpage("models", "list").stdout
    assert engine_of(page) == "ppocr"
    assert engine_of(page, "--ocr", "tesseract") == "tesseract"
    assert (
        json.loads(hushpage("ocr", page, "--reader", "tesseract", "--json").stdout)["ocr_engine"]
        == "tesseract"
    )
    (folder / "preprocessor_config.json").write_text("{}")
    assert engine_of(page) == "tesseract"


def test_weights_that_misread_the_sample_are_refused(ppocr, page):
    settings = shutil.copytree(ppocr, Path("spoilt")) / "rec/preprocessor_config.json"
    alphabet = json.loads(settings.read_text())["character_list"]
    settings.write_text(json.dumps({"character_list": alphabet[::-1]}))
    assert "misread the built-in sample" in hushpage("ocr", page, "--ocr", "spoilt", code=5).stderr


def test_an_engine_that_is_not_there_is_named(page):
    assert (
        '"easyocr" is not auto, tesseract'
        in hushpage("ocr", page, "--ocr", "easyocr", code=2).stderr
    )
    Path("empty").mkdir()
    assert "pp_ocrv6_small_det" in hushpage("ocr", page, "--ocr", "empty", code=5).stderr
    assert read(page, "--ocr", "tesseract").split() == WORDS
