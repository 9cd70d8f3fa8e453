"""Draws the README's picture: a made page beside the Markdown that `convert` gives for it.

python -m tools.draw_conversion PICTURE.png
"""

import sys
import tempfile
import textwrap
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps
from reportlab.lib import colors
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from bench.targets import HUSHPAGE
from tools.judges import run

SIZE = (330, 290)
SCALE = 4


def write_page(path: Path) -> None:
    styles = getSampleStyleSheet()
    rows = [
        ["Bed", "Crop", "Yield in kg"],
        ["North", "Runner beans", "12.5"],
        ["South", "Leeks", "8.0"],
        ["East", "Kale", "3.5"],
    ]
    shading = [("ROWBACKGROUNDS", (0, 0), (-1, -1), [colors.lightgrey, None])]
    body = styles["BodyText"]
    SimpleDocTemplate(
        str(path), pagesize=SIZE, leftMargin=18, rightMargin=18, topMargin=10, bottomMargin=6
    ).build(
        [
            Paragraph("Garden report", styles["Heading1"]),
            Paragraph("1 Harvest", styles["Heading2"]),
            Paragraph(
                "The beds cover 240 m<super>2</super>, and gave <b>more than ever</b>. The rent "
                "is <strike>40</strike> 45 a year, as "
                '<a href="https://example.org" color="blue">the rules</a> say.',
                body,
            ),
            Table(rows, [70, 110, 80], style=shading, spaceBefore=10),
            Paragraph("2 Next year", styles["Heading2"]),
            Paragraph("Mend the water pipe", styles["Bullet"], bulletText="•"),
            Paragraph("Order the seed early", styles["Bullet"], bulletText="•"),
        ]
    )


def write_markdown(markdown: str, path: Path) -> None:
    canvas = Canvas(str(path), SIZE)
    text = canvas.beginText(14, SIZE[1] - 24)
    text.setFont("Courier", 9, 12.5)
    for line in markdown.splitlines():
        text.textLines(textwrap.wrap(line, 55) or [""])
    canvas.drawText(text)
    canvas.save()


def main(path: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        page, markdown = Path(folder) / "page.pdf", Path(folder) / "markdown.pdf"
        write_page(page)
        write_markdown(run(HUSHPAGE, "convert", page), markdown)
        sides = [
            ImageOps.expand(pypdfium2.PdfDocument(each)[0].render(SCALE).to_pil(), 2, "grey")
            for each in (page, markdown)
        ]
    picture = Image.new("RGB", (2 * sides[0].width + 32, sides[0].height), "white")
    for index, side in enumerate(sides):
        picture.paste(side, (index * (side.width + 32), 0))
    picture.reduce(2).quantize(32).save(path, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
