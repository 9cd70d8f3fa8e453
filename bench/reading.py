"""The default reader and the text reader, beside liteparse and llama.cpp in one run."""

import argparse
import resource
import statistics
import tempfile
from pathlib import Path

import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from bench import llama_cpp
from bench.process import measure
from bench.targets import HUSHPAGE, Targets
from tools.judges import CODES_WITH_RESULTS
from tools.reading_accuracy import command_of

ROUNDS = 3
# llama.cpp reads pages at even steps through the set.
PEER_PAGES = 2


def time_reader(reader: str, corpus: Path) -> tuple[float, float]:
    """Seconds on the clock and of CPU for the whole set, in one process."""
    with tempfile.TemporaryDirectory() as output:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run = measure(command_of(reader, corpus, Path(output)), CODES_WITH_RESULTS)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return run.seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare_with_liteparse(corpus: Path, targets: Targets) -> None:
    rounds = [[time_reader(r, corpus)[1] for r in ("text", "liteparse")] for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"CPU seconds for the set: --reader text {ours:.2f}, liteparse {theirs:.2f}")
    targets.at_most("times liteparse's", ours / theirs, 10)


def compare_with_llama_cpp(corpus: Path, folder: Path, targets: Targets) -> None:
    pages = sorted(corpus.glob("reading/pdfs/*.pdf"))
    ours = time_reader("auto", corpus)[0] / len(pages)
    seconds = []
    step = len(pages) // PEER_PAGES
    for page in pages[step // 2 :: step]:
        pypdfium2.PdfDocument(page)[0].render(scale=2).to_pil().save(folder / "page.png")
        seconds.append(llama_cpp.read(folder / "page.png", "off").seconds)
    theirs = statistics.mean(seconds)
    print(f"Seconds a page: the default {ours:.2f}, llama.cpp F16 {theirs:.1f}")
    targets.at_least("times as fast", theirs / ours, 70)


def compare_lengths(folder: Path, targets: Targets) -> None:
    peaks, texts = [], []
    for pages in (50, 500):
        canvas = Canvas(str(folder / "long.pdf"))
        for page in range(pages):
            for line in range(45):
                words = (
                    f"the committee heard item {45 * page + line} and agreed to put it off until"
                )
                canvas.drawString(72, 740 - 15 * line, words)
            canvas.showPage()
        canvas.save()
        run = measure([HUSHPAGE, "convert", folder / "long.pdf"])
        print(f"{pages} pages of text: {run.peak_private_mb:.1f} MB private, {run.seconds:.1f} s")
        peaks.append(run.peak_private_mb)
        texts.append(len(run.output) / 1e6)
    # The allowance is for sampling a peak.
    targets.at_most("MB more, apart from the text", peaks[1] - peaks[0] - texts[1] + texts[0], 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    llama_cpp.prepare()
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        compare_with_liteparse(corpus, targets)
        compare_with_llama_cpp(corpus, Path(folder), targets)
        compare_lengths(Path(folder), targets)
    targets.exit()


if __name__ == "__main__":
    main()
