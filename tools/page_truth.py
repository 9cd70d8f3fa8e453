"""What the corpus's pages say, from sources that share no code with hushpage."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

Grid = list[list[str]]

# The bundle's truth has a cell on each line, and no line for an empty one. These model-labelled
# shapes give a table's first cell, and for each row the lines in each column.
TABLE_SHAPES = {
    "bank_statement": ("Date", "111111 110001 111101 111101 121011 111101 111011 111101"),
    "discharge_letter": ("Medicine", "1111 1111 1111 1111"),
    "hr_form": ("Name", "111 111"),
    "referral_fax": ("Test", "111 111 111"),
}
# docling took a dash at a line's end for a hyphen. The page's pixels and Poppler both show it.
ERRATA = {"platformsreflects": "platforms—reflects"}
DIGITAL, LATIN_SCANS, OTHER_SCANS = "born-digital", "Latin-script scans", "other scans"
ROUGH_SCANS = "scans with OCR as their truth"
Place = tuple[int, float, float, float, float]  # A page, and a box from its top left.


@dataclass
class Sample:
    path: Path
    group: str
    text: str
    tables: list[Grid] = field(default_factory=list)
    unlabelled: list[Place] = field(default_factory=list)
    pages: str = "1-"


def places_of(document: dict[str, Any], item: dict[str, Any]) -> Iterator[Place]:
    for source in item["prov"]:
        page, box = source["page_no"], source["bbox"]
        top, bottom = box["t"], box["b"]
        if box["coord_origin"] == "BOTTOMLEFT":
            height = document["pages"][str(page)]["size"]["height"]
            top, bottom = height - top, height - bottom
        yield page, box["l"], top, box["r"], bottom


def text_of(document: dict[str, Any], unlabelled: list[Place]) -> str:
    """A DoclingDocument's words, but for those in places of which the truth says nothing."""

    def is_labelled(item: dict[str, Any]) -> bool:
        return not any(
            page == at and left < (x0 + x1) / 2 < right and top < (y0 + y1) / 2 < bottom
            for at, x0, y0, x1, y1 in places_of(document, item)
            for page, left, top, right, bottom in unlabelled
        )

    parts = [
        f"{item.get('marker', '')} {item['text']}"
        for item in document["texts"]
        if is_labelled(item)
    ]
    tables = filter(is_labelled, document["tables"])
    parts += [cell["text"] for table in tables for cell in table["data"]["table_cells"]]
    return "\n".join(parts)


def tables_of(document: dict[str, Any]) -> list[Grid]:
    return [
        [[cell["text"] for cell in row] for row in table["data"]["grid"]]
        for table in document["tables"]
    ]


def unstacked(table: Grid) -> Grid:
    """docling leaves two printed rows in one, where most cells hold two values."""
    rows = []
    for row in table:
        parts = [cell.split() for cell in row]
        if 2 * sum(len(part) == 2 and part[0][0].isdigit() for part in parts) > len(row):
            rows += [[part[0] for part in parts], ["".join(part[1:]) for part in parts]]
        else:
            rows.append(row)
    return rows


def bundle_samples(folder: Path) -> Iterator[Sample]:
    for path in sorted(folder.glob("*.truth.json")):
        truth = json.loads(path.read_text())
        text = "\n".join(page["text"] for page in truth["pages"])
        scans = OTHER_SCANS if truth["language"] == "fa" else LATIN_SCANS
        sample = Sample(
            folder / truth["file"], DIGITAL if truth["form"] == "digital" else scans, text
        )
        if shape := TABLE_SHAPES.get(sample.path.stem):
            lines = text.splitlines()
            cells = iter(lines[lines.index(shape[0]) :])
            sample.tables.append(
                [[" ".join(islice(cells, int(count))) for count in row] for row in shape[1].split()]
            )
        yield sample


def samples(corpus: Path) -> Iterator[Sample]:
    yield from bundle_samples(corpus / "bundle")
    for path in sorted(corpus.glob("exports/*.json")):
        if (source := corpus / "documents" / f"{path.stem}.pdf").exists():
            document = json.loads(path.read_text())
            formulas = [item for item in document["texts"] if item["label"] == "formula"]
            blind = [
                p for item in formulas + document["pictures"] for p in places_of(document, item)
            ]
            tables = list(map(unstacked, tables_of(document)))
            text = text_of(document, blind)
            for wrong, right in ERRATA.items():
                text = text.replace(wrong, right)
            yield Sample(source, DIGITAL, text, tables, blind)
    linn = (corpus / "documents/linn.txt").read_text()
    yield Sample(corpus / "documents/cardinal.pdf", ROUGH_SCANS, linn, pages="2")
    photo = (corpus / "images/phototest.gold.txt").read_text()
    yield Sample(corpus / "images/phototest.tif", LATIN_SCANS, photo)
