"""Draws the README's picture: the top of the sample, before and after `make demo`.

python -m tools.draw_redaction BEFORE.pdf AFTER.pdf PICTURE.png
"""

import sys

import pypdfium2
from PIL import Image, ImageOps

SCALE = 1.5
CROP = (60, 510, 60, 60)  # In points from the left, the bottom, the right and the top.


def main(before: str, after: str, path: str) -> None:
    pages = [
        ImageOps.expand(
            pypdfium2.PdfDocument(name)[0].render(2 * SCALE, crop=CROP).to_pil(), 2, "grey"
        )
        for name in (before, after)
    ]
    picture = Image.new("L", (2 * pages[0].width + 32, pages[0].height), "white")
    for index, page in enumerate(pages):
        picture.paste(page, (index * (page.width + 32), 0))
    picture.reduce(2).quantize(16).save(path, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
