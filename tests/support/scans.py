"""Scans and photos of made pages, and the harm that real ones come to."""

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from support.pages import PROSE, scanned
from support.program import ROOT

VALUES = ["nuria.velt@example.org", "020 7946 0123"]
LETTER = [*PROSE, f"Please write to {VALUES[0]} about it,", f"or ring {VALUES[1]} before noon."]
PORTRAIT = ROOT / "tests/data/portrait.jpg"


def letter():
    return scanned(LETTER)


def turned(page, random):
    return page.rotate(random.choice([90, 180, 270]), expand=True, fillcolor="white")


def skewed(page, random):
    angle = random.uniform(-14, 14)
    return page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def faded(page, random):
    """Its lower part, or all of it."""
    pale = Image.blend(Image.new("RGB", page.size, "white"), page, random.uniform(0.12, 0.4))
    pale.paste(page.crop((0, 0, page.width, random.choice([0, 215]))))
    return pale


def tinted(page, random):
    ink, paper = random.choice(
        [
            ("#d02020", "#3050d0"),
            ("#e0c020", "white"),
            ("#206020", "#c04040"),
            ("#8080ff", "#ffe0b0"),
        ]
    )
    papers, inks = (Image.new("RGB", page.size, colour) for colour in (paper, ink))
    return Image.composite(papers, inks, page.convert("L"))


def printed_over(page, text, size, colour, angle, middle):
    layer = Image.new("RGB", page.size, "white")
    ImageDraw.Draw(layer).text(middle, text, colour, ImageFont.load_default(size), anchor="mm")
    layer = layer.rotate(angle, Image.Resampling.BICUBIC, center=middle, fillcolor="white")
    return ImageChops.multiply(page, layer)


def stamped(page, random):
    colour = random.choice(["#d03030", "#3040c0", "#303030"])
    middle = (random.uniform(300, 600), random.uniform(250, 320))
    return printed_over(page, "RECEIVED", 70, colour, random.uniform(-25, 25), middle)


def watermarked(page, random):
    tone = random.randrange(150, 230)
    angle = random.choice([0, 30, 45])
    return printed_over(page, "DRAFT COPY", 170, (tone,) * 3, angle, (page.width / 2, 280))


def on_desk(page, corners, size=(1600, 1200)):
    """`corners` are where the page's top left, top right, bottom right and bottom left go."""
    own = [(0, 0), (page.width, 0), page.size, (0, page.height)]
    rows = []
    for (x, y), (u, v) in zip(corners, own, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    projection = np.linalg.solve(np.array(rows, float), np.ravel(own)).tolist()
    grain = np.random.default_rng(1).normal(0, 14, (size[1] // 3, size[0] // 60, 1))
    desk = Image.fromarray((grain + np.array([130, 90, 55])).clip(0, 255).astype("uint8")).resize(
        size
    )
    sheet = page.convert("RGBA").transform(
        size, Image.Transform.PERSPECTIVE, projection, Image.Resampling.BICUBIC
    )
    desk.paste(sheet, mask=sheet)
    return desk.filter(ImageFilter.GaussianBlur(0.6))


def scrawl(canvas, x, y, width=90, height=14, pen=0.9):
    """Loops in one stroke, from the left at that height above the page's foot."""
    path = canvas.beginPath()
    path.moveTo(x, y)
    for t in np.linspace(0, 1, 300):
        turn = 14 * np.pi * t
        rise = height * (1.2 - 0.7 * t) * (1 - np.cos(turn)) / 2
        path.lineTo(x + width * t + 6 * np.sin(turn) + 0.4 * rise, y + rise)
    canvas.setLineWidth(pen)
    canvas.drawPath(path)


def ink_left(before, after, box):
    """The share of a part's dark pixels that no bar covers."""
    ink = np.asarray(before.convert("L").crop(box)) < 128
    bars = np.asarray(after.convert("L").filter(ImageFilter.MaxFilter(5)).crop(box)) < 40
    return (ink & ~bars).sum() / ink.sum()
