"""Office files and mail: `convert` beside markitdown, and how `redact` grows with a file."""

import argparse
import base64
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import openpyxl
from markitdown import MarkItDown

from bench.process import measure
from bench.targets import HUSHPAGE, Targets

ROUNDS = 5
KINDS = (".docx", ".xlsx", ".pptx", ".eml", ".msg")


def compare_with_markitdown(corpus: Path, folder: Path, targets: Targets) -> None:
    """Only on the files that markitdown can read. Our start-up counts, and its does not."""
    peer = MarkItDown()
    inputs = folder / "in"
    inputs.mkdir()
    for path in sorted((corpus / "office").iterdir()):
        try:
            if path.suffix in KINDS and peer.convert(path):
                shutil.copy(path, inputs)
        except Exception as error:
            print(f"markitdown fails on {path.name}: {type(error).__name__}")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        for path in inputs.iterdir():
            peer.convert(path)
        theirs.append(time.perf_counter() - started)
        command = [HUSHPAGE, "convert", inputs, "-o", folder / "out", "--overwrite"]
        ours.append(measure(command, accepted=(0, 6)).seconds)
    our, their = statistics.median(ours), statistics.median(theirs)
    print(
        f"Seconds for {len(list(inputs.iterdir()))} files: ours {our:.3f}, markitdown {their:.3f}"
    )
    targets.at_least("times as fast", their / our, 10)


def write_workbook(path: Path, cells: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["Name", "Email", "Staff no", "Team", "Note", *(f"Q{n}" for n in range(5))])
    for row in range(cells // 10):
        person = ["Nuria Velt", f"u{row}@example.org", 400_000 + row, "Garden", f"Week {row % 52}"]
        sheet.append([*person, *(row % 97 * n for n in range(5))])
    book.save(path)


def write_mailbox(path: Path, messages: int) -> None:
    with path.open("w") as box:
        for number in range(messages):
            text = f"Please call +44 20 7946 {number % 10_000:04}.\n" + "The beds are dug. " * 60
            box.write(
                f"From a Mon Jan  1 10:00:00 2024\nFrom: u{number}@example.org\nSubject: Beds\n"
                f"Message-ID: <{number}@example.org>\nContent-Transfer-Encoding: base64\n\n"
                f"{base64.encodebytes(text.encode()).decode()}\n"
            )


def compare_sizes(
    path: Path, write: Callable[[Path, int], None], size: int, targets: Targets
) -> None:
    seconds = []
    for count in (size // 10, size):
        write(path, count)
        run = measure(
            [HUSHPAGE, "redact", path, "--detector", "none", "-o", path.parent, "--overwrite"]
        )
        print(f"{path.name} of {count}: {run.seconds:.1f} s, {run.peak_private_mb:.0f} MB private")
        seconds.append(run.seconds)
    targets.at_most("times as long as a tenth", seconds[1] / seconds[0], 12)
    targets.at_most("MB", run.peak_private_mb, 500)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    targets = Targets()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare_with_markitdown(corpus, folder, targets)
        compare_sizes(folder / "cells.xlsx", write_workbook, 1_000_000, targets)
        compare_sizes(folder / "messages.mbox", write_mailbox, 10_000, targets)
    targets.exit()


if __name__ == "__main__":
    main()
