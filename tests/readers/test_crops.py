"""The default reader's crops, on recorded answers, and once with the real model."""

import json
import random
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageChops
from support.pages import (
    HEIGHT,
    PROSE,
    replay,
    rows_of,
    text_pdf,
    texts_of,
    write_lines,
    write_rows,
)
from support.program import convert


def draw_formula(canvas):
    text = canvas.beginText(150, HEIGHT - 130)
    for words, font, size, rise in [
        ("y", "Times-Italic", 12, 0),
        (" = 3 (", "Times-Roman", 12, 0),
        ("x", "Times-Italic", 12, 0),
        (" + 1)", "Times-Roman", 12, 0),
        ("2", "Times-Roman", 8, 5),
    ]:
        text.setFont(font, size)
        text.setRise(rise)
        text.textOut(words)
    canvas.drawText(text)
    write_lines(canvas, ["(4)"], x=370, top=130)


def readers_of(report):
    return [(block["reader"], block["reason"]) for block in report["blocks"]]


@pytest.mark.parametrize(
    ("answer", "text", "reader"),
    [
        ("y = 3 ( x + 1 ) ^ { 2 }", r"y=3(x+1)^{2} \quad (4)", "granite-docling"),
        ("y = 8 ( x + 1 ) ^ { 2 }", "y = 3 (x + 1)² (4)", "text_layer"),
        ("y = 3 ( x + 1 ^ { 2 }", "y = 3 (x + 1)² (4)", "text_layer"),
    ],
)
def test_a_formula_is_taken_only_if_the_page_bears_it_out(answer, text, reader):
    path = text_pdf("a.pdf", PROSE, draw=draw_formula)
    report, document = replay(path, "crops", f"<formula>{answer}</formula>")
    assert texts_of(document)[-1] == text
    assert readers_of(report) == [("text_layer", "sound_text_layer"), (reader, "formula")]


@pytest.mark.parametrize("is_shifted", [False, True])
def test_a_doubtful_table_is_not_replaced_by_one_that_fits_no_better(is_shifted):
    printed = [
        ["Crop", "Care", "Bed"],
        ["Beans", "Water them when\nthe soil is dry", "North"],
        ["Leeks", "Earth them up in\nlate summer", "South"],
    ]
    rows = [[cell.replace("\n", " ") for cell in row] for row in printed]
    read = [row[:] for row in rows]
    if is_shifted:
        read[1][2], read[2][2] = read[2][2], read[1][2]
    answer = "".join("".join(f"<fcel>{cell}" for cell in row) + "<nl>" for row in read)
    path = text_pdf(
        "a.pdf", [], draw=lambda canvas: write_rows(canvas, printed, [30, 120, 280], pitch=30)
    )
    report, document = replay(path, "crops", f"<otsl>{answer}</otsl>")
    assert rows_of(document["tables"][0]) == rows
    assert readers_of(report) == [("text_layer", "table_layout")]


def test_a_missing_model_stops_only_a_page_that_needs_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert PROSE[0] in convert(text_pdf("a.pdf", PROSE)).stdout
    assert "--reader text" in convert(text_pdf("b.pdf", PROSE, draw=draw_formula), code=5).stderr


@pytest.mark.real_weights
def test_a_sparse_scan_that_only_the_model_reads_keeps_its_words_and_is_not_called_checked(
    monkeypatch,
):
    path = text_pdf("a.pdf", PROSE)
    page = pypdfium2.PdfDocument(path)[0].render(scale=2).to_pil().convert("L")
    grain = Image.frombytes("L", page.size, random.Random(1).randbytes(page.width * page.height))
    ImageChops.subtract(page, grain.point(lambda level: level // 24)).save("a.png")
    monkeypatch.setenv("HUSHPAGE_TESSERACT", "/absent")  # So the model gets the whole page.
    run = convert("a.png", "--report", "report.json")
    assert run.stdout.split() == " ".join(PROSE).split()
    assert not json.loads(Path("report.json").read_text())["files"][0]["pages"][0]["checked"]


@pytest.mark.real_weights
def test_the_real_model_reads_the_formulas_of_several_files():
    Path("in").mkdir()
    for name in "abc":
        text_pdf(f"in/{name}.pdf", PROSE, draw=draw_formula if name != "b" else None)
    convert("in", "-o", "out", "--report", "report.json")
    has_formula = ["(x+1)^{2}" in Path(f"out/{name}.md").read_text() for name in "abc"]
    files = json.loads(Path("report.json").read_text())["files"]
    assert (
        has_formula
        == [file["pages"][0]["extra_passes"] == 1 for file in files]
        == [True, False, True]
    )
