"""Makes pages with known words, and reads results with tools other than ours."""

import json
import re
import subprocess
from pathlib import Path

import pypdfium2
from PIL import Image, ImageFilter
from reportlab.pdfgen.canvas import Canvas
from support.program import BIN, convert

WIDTH, HEIGHT = 420, 300
PROSE = [
    "The garden committee met on a wet evening in the old library.",
    "Members agreed to plant beans along the southern fence,",
    "and to mend the water pipe before the first frost arrives.",
]


def write_lines(canvas, lines, x=30, top=50, size=12, font="Helvetica"):
    canvas.setFont(font, size)
    for index, line in enumerate(lines):
        canvas.drawString(x, HEIGHT - top - 1.35 * size * index, line)


def text_pdf(path, *pages, draw=None):
    """A page is its lines. `draw` gets the canvas of each."""
    canvas = Canvas(str(path), (WIDTH, HEIGHT))
    for lines in pages:
        write_lines(canvas, lines)
        if draw:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return Path(path)


def slow_pdf(path, *pages):
    """A page is its line of text, or None for one that takes many minutes to draw."""
    canvas = Canvas(str(path), (5 * WIDTH, 5 * HEIGHT))
    for line in pages:
        write_lines(canvas, [line or "Slow", *PROSE], top=-HEIGHT)
        if line is None:
            canvas.setFillAlpha(0.02)
            canvas.setBlendMode("Multiply")
            for _ in range(20_000):
                canvas.rect(1, 1, 5 * WIDTH - 2, 5 * HEIGHT - 2, stroke=0, fill=1)
        canvas.showPage()
    canvas.save()
    return Path(path)


def page_furniture(canvas):
    write_lines(canvas, ["Minutes of the committee"], top=18, size=8)
    write_lines(canvas, [f"Page {canvas.getPageNumber()}"], x=190, top=HEIGHT - 14, size=8)


def picture_of(path, page=0, dpi=200):
    if Path(path).suffix != ".pdf":
        image = Image.open(path)
        image.seek(page)
        return image.convert("RGB")
    return pypdfium2.PdfDocument(path)[page].render(scale=dpi / 72).to_pil().convert("RGB")


def scanned(lines, turn=0, draw=None):
    """`turn` is anticlockwise."""
    page = picture_of(text_pdf("scanned.tmp.pdf", lines, draw=draw))
    Path("scanned.tmp.pdf").unlink()
    page = page.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    return page.filter(ImageFilter.GaussianBlur(0.5))


def run(*words):
    return subprocess.run(list(map(str, words)), capture_output=True, check=True).stdout


def poppler_text(path):
    return run("pdftotext", path, "-").decode()


def ocr_text(path, page=0):
    picture_of(path, page, 300).save("ocr.tmp.png")
    return run("tesseract", "ocr.tmp.png", "-").decode()


def inflated(path):
    """The whole file as qpdf's own program lays it bare."""
    return run("qpdf", "--qdf", "--object-streams=disable", "--preserve-unreferenced", path, "-")


def check_pdf(path):
    checked = subprocess.run(["qpdf", "--check", path], capture_output=True, check=False)
    assert (checked.returncode, checked.stderr) == (0, b"")
    assert subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stderr == b""


def printed_by_chromium(html):
    Path("a.html").write_text('<meta charset="utf-8">' + html)
    options = ["--headless", "--no-sandbox", "--no-pdf-header-footer", "--user-data-dir=profile"]
    run("chromium", *options, "--print-to-pdf=a.pdf", "a.html")


def read(path, *options, **more):
    return convert(path, "--reader", "text", "--to", "text", *options, **more).stdout.strip()


def markdown_of(path, *options):
    """With tables' padding squeezed out."""
    return re.sub(" +", " ", convert(path, *options).stdout)


def drawn_pdf(*pages):
    """A page is a function that draws on the canvas."""
    canvas = Canvas("a.pdf", (WIDTH, HEIGHT))
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return Path("a.pdf")


def write_rows(canvas, rows, columns, top=60, pitch=16, size=10):
    for index, row in enumerate(rows):
        for x, cell in zip(columns, row, strict=True):
            write_lines(canvas, cell.split("\n"), x=x, top=top + pitch * index, size=size)


def checked(path, *options, **more):
    """The text, and the first page's report."""
    text = read(path, "--report", "report.json", "--overwrite", *options, **more)
    return text, json.loads(Path("report.json").read_text())["files"][0]["pages"][0]


def replay(path, *doctags, page=1, password=""):
    """The report and the document of a page for which the model gave these answers."""
    (report,), document = json.loads(run(BIN / "hushpage_replay", path, page, password, *doctags))
    return report, document


def texts_of(document):
    return [item["text"] for item in document["texts"]]


def rows_of(table):
    return [[cell["text"] for cell in row] for row in table["data"]["grid"]]
