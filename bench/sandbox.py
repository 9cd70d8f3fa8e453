"""What the sandbox costs, and what its workers gain on two cores."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import pypdfium2

from bench.targets import HUSHPAGE, Targets
from tools.judges import CODES_WITH_RESULTS

# The sandbox's switch, and a number of cores.
Setting = tuple[str, int]
OFF, ON, TWO_CORES = ("off", 1), ("on", 1), ("on", 2)


def seconds_for(source: Path, setting: Setting) -> float:
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[: setting[1]]))
    with tempfile.TemporaryDirectory() as output:
        command = ["taskset", "-c", cores, str(HUSHPAGE), "convert", str(source), "-o", output]
        started = time.perf_counter()
        run = subprocess.run(
            [*command, "--reader", "text", "--ocr", "tesseract"],
            env=os.environ | {"HUSHPAGE_SANDBOX": setting[0]},
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - started
    if run.returncode not in CODES_WITH_RESULTS:
        raise RuntimeError(run.stderr)
    return seconds


def medians(source: Path, settings: Sequence[Setting], rounds: int) -> list[float]:
    """The settings take turns, so that a busy moment strikes them alike."""
    times = [[seconds_for(source, setting) for setting in settings] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def join(folder: Path, path: Path) -> Path:
    joined = pypdfium2.PdfDocument.new()
    for page in sorted(folder.glob("*.pdf")):
        joined.import_pages(pypdfium2.PdfDocument(page))
    joined.save(path)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    pages = parser.parse_args().corpus / "reading/pdfs"
    targets = Targets()

    off, on = medians(Path("samples/letter.pdf"), (OFF, ON), 31)
    print(f"One letter on one core: {1000 * off:.0f} ms without, {1000 * on:.0f} ms with")
    targets.at_most("ms more", 1000 * (on - off), 30)

    off, on = medians(pages, (OFF, ON), 5)
    print(f"The reading set on one core: {off:.2f} s without, {on:.2f} s with")
    targets.at_most("% more", 100 * (on / off - 1), 10)

    with tempfile.TemporaryDirectory() as folder:
        off, on, two = medians(join(pages, Path(folder) / "long.pdf"), (OFF, ON, TWO_CORES), 5)
    print(f"The set as one PDF: {off:.2f} s without, {on:.2f} s with, {two:.2f} s on two cores")
    targets.at_most("% more", 100 * (on / off - 1), 10)
    targets.at_least("times as fast on two cores", on / two, 1.7)
    targets.exit()


if __name__ == "__main__":
    main()
