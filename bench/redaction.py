"""Checking pages, and redacting them beside Presidio. Fails if a target is missed."""

import argparse
import itertools
import math
import statistics
import sys
import tempfile
from pathlib import Path

import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from bench.process import cpu_time, measure
from bench.targets import HUSHPAGE, Targets
from tools.scores import bundle_files, judge_bundle


def repeat_pages(source: Path, indices: list[int], path: Path) -> Path:
    document = pypdfium2.PdfDocument.new()
    document.import_pages(pypdfium2.PdfDocument(source), indices)
    document.save(path)
    return path


def time_checking(page: Path, targets: Targets) -> None:
    """Two whole runs differ by more than 3% on their own, so the stages are timed within one."""
    run = measure([HUSHPAGE, "convert", page, "--reader", "granite-docling", "--timings"])
    events = run.events()
    seconds = sum(
        following["seconds"] - event["seconds"]
        for event, following in itertools.pairwise(events)
        if event["stage"] in ("render", "check")
    )
    print(f"Checking: {seconds:.3f} s of {run.seconds:.1f} s, with all of the rendering")
    targets.at_most("percent that checking adds", 100 * seconds / (run.seconds - seconds), 3)


def pages_a_second(pages: int, *arguments: object) -> float:
    return statistics.median(pages / measure([HUSHPAGE, *arguments]).seconds for _ in range(3))


def time_born_digital(source: Path, folder: Path, targets: Targets) -> None:
    output = ("-q", "-o", folder / "out", "--overwrite")
    redact = ("redact", "--detector", "none", *output)
    short, long = (
        repeat_pages(source, [page % 5 for page in range(pages)], folder / f"{pages}.pdf")
        for pages in (50, 500)
    )
    rate = pages_a_second(50, "convert", short, "--reader", "text", *output)
    targets.at_least("pages a second with --reader text", rate, 20)
    targets.at_least("pages a second redacted by rules", pages_a_second(50, *redact, short), 4)

    peaks = [measure([HUSHPAGE, *redact, path]).peak_private_mb for path in (short, long)]
    print(f"Private memory: {peaks[0]:.1f} MB for 50 pages, {peaks[1]:.1f} MB for 500")
    # Two scratch files fill their buffers of 4 MB, and a page has 2 kB of text.
    targets.at_most("MB more for 500 pages", peaks[1] - peaks[0], 10)

    measure([HUSHPAGE, *redact, folder / "1.pdf"])
    targets.at_most("kB for a page", (folder / "out/1.redacted.pdf").stat().st_size / 1000, 150)


def sheet_of_words(count: int, path: Path) -> Path:
    """One page with a grid of words, of which a third are to go."""
    columns = math.isqrt(count // 4)
    canvas = Canvas(str(path), (columns * 70 + 60, count // columns * 10 + 70))
    canvas.setFont("Helvetica", 7)
    for index in range(count):
        word = ("garden", "frost", f"u{index}@example.org")[index % 3]
        canvas.drawString(30 + index % columns * 70, 30 + index // columns * 10, word)
    canvas.save()
    return path


def time_dense_page(folder: Path, targets: Targets) -> None:
    redact = (HUSHPAGE, "redact", "--detector", "none", "-q", "-o", folder / "out")
    few, many = (
        cpu_time(*redact, sheet_of_words(count, folder / f"words-{count}.pdf"))[0]
        for count in (5_000, 20_000)
    )
    print(f"CPU seconds for a page: {few:.1f} with 5,000 words, {many:.1f} with 20,000")
    targets.at_most("times as long for four times the words", many / few, 6)


def compare_bundle(corpus: Path, folder: Path, targets: Targets) -> None:
    ours, theirs = folder / "ours", folder / "theirs"
    theirs.mkdir()
    command = [HUSHPAGE, "redact", *bundle_files(corpus), "--overwrite"]
    shares, loaded_shares = [], []
    for _ in range(3):
        seconds = cpu_time(*command, "-o", ours)[0]
        whole, peer = cpu_time(sys.executable, "-m", "bench.presidio", corpus / "bundle", theirs)
        loaded = float(peer.output)
        print(
            f"CPU seconds: hushpage {seconds:.1f}, Presidio {whole:.1f} ({loaded:.1f} once loaded)"
        )
        shares.append(seconds / whole)
        loaded_shares.append(seconds / loaded)
    print(
        f"hushpage: {judge_bundle(corpus, ours)[-1]}\nPresidio: {judge_bundle(corpus, theirs)[-1]}"
    )
    print(f"  share without Presidio's loading: {statistics.median(loaded_shares):.2f}")
    targets.at_most("share of Presidio's CPU time", statistics.median(shares), 1 / 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    source = corpus / "documents/multi_page.pdf"
    if not source.exists():
        sys.exit(f"{source} is missing. Pass CORPUS=FOLDER.")
    measure([HUSHPAGE, "models", "pull", "granite-docling", "hushpage-pii"])
    targets = Targets()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare_bundle(corpus, folder, targets)
        time_checking(repeat_pages(source, [0], folder / "1.pdf"), targets)
        time_born_digital(source, folder, targets)
        time_dense_page(folder, targets)
    targets.exit()


if __name__ == "__main__":
    main()
