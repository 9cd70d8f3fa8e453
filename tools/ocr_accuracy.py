"""Tesseract's character error rate on the corpus's Persian pages, with digits apart."""

import argparse
import json
import unicodedata
from pathlib import Path

from tools.judges import CODES_WITH_RESULTS, run

SAME_LETTERS = str.maketrans("يكى", "یکی")


def fold(text: str) -> str:
    """Spaces, ZWNJ and vowel marks do not count, and a digit is the same in any script."""
    kept = (
        c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c)[0] not in "ZCM"
    )
    return "".join(str(unicodedata.digit(c, c)) for c in kept).translate(SAME_LETTERS)


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, left in enumerate(a, 1):
        above, row = row, [i]
        for j, right in enumerate(b, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (left != right)))
    return row[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--lang", default="fas")
    arguments = parser.parse_args()
    for path in sorted(arguments.corpus.glob("bundle/persian_*.pdf")):
        pages = json.loads(path.with_suffix(".truth.json").read_text())["pages"]
        truth = fold("".join(page["text"] for page in pages))
        command = ["build/release/bin/hushpage", "ocr", str(path), "--lang", arguments.lang]
        ours = fold(run(*command, codes=CODES_WITH_RESULTS))
        for name, digits in (("digits", True), ("other characters", False)):
            a, b = ("".join(c for c in text if c.isdigit() == digits) for text in (truth, ours))
            print(f"{path.name}: {edit_distance(a, b) / len(a):.1%} of {len(a)} {name}")


if __name__ == "__main__":
    main()
