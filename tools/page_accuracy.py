"""Word recall, precision and table cells of `convert`, with each reader."""

import argparse
import json
import re
import subprocess
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from bench.targets import HUSHPAGE, Targets
from tools.page_truth import DIGITAL, LATIN_SCANS, Grid, Sample, samples, tables_of, text_of

MODEL = ["--reader", "granite-docling"]
MODES = {
    "raw": ["--raw"],
    "checked": MODEL,
    "fast": [*MODEL, "--fast"],
    "default": [],
    "text": ["--reader", "text"],
}
GOALS = {DIGITAL: 99.5, LATIN_SCANS: 98.5}
SAME_CHARACTERS = str.maketrans("يكى’‘", "یکی''", "\u200c")


def words_of(text: str) -> Counter[str]:
    """Parts between spaces and dashes, without punctuation at their ends. Case counts."""
    text = unicodedata.normalize("NFKC", text).translate(SAME_CHARACTERS)
    text = re.sub(r"(?<=[^\W\d_])-\n(?=[a-z])", "", text)
    parts = re.split(r"[\s\u2010-\u2015-]", text)
    return Counter(filter(None, (re.sub(r"^[\W_]+|[\W_]+$", "", part) for part in parts)))


def right_cells(truth: Grid, tables: list[Grid]) -> int:
    """Filled cells with the same text in the same column of the row that matches theirs best."""
    rows = [row for table in tables for row in table]
    right = 0
    for wanted in truth:
        scores = [
            sum(bool(a) and a.split() == b.split() for a, b in zip(wanted, row, strict=False))
            for row in rows
        ]
        if any(scores):
            right += max(scores)
            del rows[scores.index(max(scores))]
    return right


@dataclass
class Score:
    found: int = 0
    true: int = 0
    written: int = 0
    right_cells: int = 0
    cells: int = 0

    def add(self, other: "Score") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)

    @property
    def recall(self) -> float:
        return 100 * self.found / self.true

    @property
    def precision(self) -> float:
        return 100 * self.found / max(self.written, 1)

    def __str__(self) -> str:
        cells = f"{self.right_cells}/{self.cells}" if self.cells else ""
        return f"{self.recall:7.1f}{self.precision:6.1f}{cells:>9}"


def score(sample: Sample, mode: str, lists: bool) -> Score:
    command = [str(HUSHPAGE), "convert", str(sample.path), "--to", "json", *MODES[mode]]
    run = subprocess.run([*command, "--pages", sample.pages], capture_output=True, text=True)
    if run.returncode not in (0, 6):
        raise RuntimeError(run.stderr)
    document = json.loads(run.stdout)
    truth, ours = words_of(sample.text), words_of(text_of(document, sample.unlabelled))
    if lists and truth != ours:
        print(f"  {mode} lacks", *(truth - ours).elements(), "| adds", *(ours - truth).elements())
    return Score(
        (truth & ours).total(),
        truth.total(),
        ours.total(),
        sum(right_cells(table, tables_of(document)) for table in sample.tables),
        sum(bool(cell) for table in sample.tables for row in table for cell in row),
    )


def is_worse(one: Score, other: Score) -> bool:
    return any(getattr(one, n) < getattr(other, n) for n in ("recall", "precision", "right_cells"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    parser.add_argument("--only", default="", help="a part of the files' names")
    parser.add_argument("--list", action="store_true", help="print the words that differ")
    arguments = parser.parse_args()
    print(f"{'recall, precision, cells':<30}", *(f"{mode:>22}" for mode in arguments.modes))
    totals: dict[str, dict[str, Score]] = defaultdict(lambda: defaultdict(Score))
    worse = []
    for sample in samples(arguments.corpus):
        if arguments.only not in sample.path.name:
            continue
        scores = {mode: score(sample, mode, arguments.list) for mode in arguments.modes}
        print(f"{sample.path.name:<30}", *scores.values(), flush=True)
        for mode, one in scores.items():
            totals[sample.group][mode].add(one)
        if {"raw", "checked"} <= scores.keys() and is_worse(scores["checked"], scores["raw"]):
            worse.append(sample.path.name)
    for group, scores in totals.items():
        print(f"{group:<30}", *scores.values())
    targets = Targets()
    for group, goal in GOALS.items():
        if "default" in totals[group]:
            targets.at_least(f"recall, {group}", totals[group]["default"].recall, goal)
            targets.at_least(f"precision, {group}", totals[group]["default"].precision, goal)
    if {"raw", "checked"} <= set(arguments.modes):
        targets.note(f"files on which checking is worse than --raw: {worse}", not worse)
    if {"checked", "fast"} <= set(arguments.modes):
        costs = [group for group, one in totals.items() if is_worse(one["fast"], one["checked"])]
        targets.note(f"groups on which --fast costs anything: {costs}", not costs)
    targets.exit()


if __name__ == "__main__":
    main()
