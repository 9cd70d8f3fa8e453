"""Measures the PDFs that hushpage writes: searchable scans beside OCRmyPDF, and kept text.

If `verapdf` is on the PATH, it checks the PDF/A results.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from bench.process import cpu_time
from bench.targets import HUSHPAGE, Targets
from tools.judges import CODES_WITH_RESULTS, run


def text_of(pdf: Path) -> str:
    return unicodedata.normalize("NFKC", run("pdftotext", pdf, "-"))


def words_of(text: str) -> Counter[str]:
    """The truth has faults of case and punctuation, so neither counts."""
    return Counter(re.findall(r"[^\W_]+", text.lower()))


def megabytes(files: list[Path]) -> float:
    return sum(path.stat().st_size for path in files) / 1e6


def check_files(results: list[Path], targets: Targets) -> None:
    checks = [
        subprocess.run(["qpdf", "--check", path], capture_output=True, check=False)
        for path in results
    ]
    faulty = sum(check.returncode != 0 or bool(check.stderr) for check in checks)
    targets.at_most("files of which qpdf complains", faulty, 0)
    if not shutil.which("verapdf"):
        print("  veraPDF is not installed, so conformance to PDF/A is unchecked")
        return
    verdicts = run("verapdf", "--format", "text", *results, codes=(0, 1))
    targets.at_least("files that veraPDF passes", verdicts.count("PASS "), len(results))


def judge_scans(name: str, images: list[Path], folder: Path, seconds: float) -> tuple[float, float]:
    """Gives the percent of true words that a search finds, and the megabytes."""
    results = [folder / f"{image.stem}.pdf" for image in images]
    truths = [json.loads(image.with_suffix(".truth.json").read_text())["text"] for image in images]
    found = sum(
        (words_of(truth) & words_of(text_of(pdf))).total()
        for truth, pdf in zip(truths, results, strict=True)
    )
    percent = 100 * found / sum(words_of(truth).total() for truth in truths)
    print(f"{name}: {percent:.1f}% found, {seconds:.1f} CPU s, {megabytes(results):.2f} MB")
    return percent, megabytes(results)


def compare_scans(corpus: Path, folder: Path, targets: Targets) -> None:
    forms = sorted(corpus.glob("scans/forms/*.png"))
    images = forms + sorted(corpus.glob("scans/receipts/*.jpg"))
    print(f"{len(images)} scans of {megabytes(images):.2f} MB")
    ours = folder / "ours"
    command = [HUSHPAGE, "convert", *images, "--to", "pdf", "--pdfa", "--ocr", "tesseract"]
    seconds = cpu_time(*command, "-o", ours)[0]
    percent, size = judge_scans("hushpage", images, ours, seconds)
    check_files(sorted(ours.iterdir()), targets)
    # Its default, PDF/A, encodes the images again with loss. With "pdf" it keeps them, as we do.
    for kind in ("pdfa", "pdf"):
        theirs = folder / kind
        theirs.mkdir()
        peer_seconds = 0.0
        for image in images:
            options = ["--output-type", kind, "--image-dpi", 90 if image in forms else 200]
            peer_seconds += cpu_time("ocrmypdf", *options, image, theirs / f"{image.stem}.pdf")[0]
        peer_percent, peer_size = judge_scans(f"OCRmyPDF, {kind}", images, theirs, peer_seconds)
        targets.at_least("percent of true words found", percent, round(peer_percent + 0.05, 1))
        targets.at_most("share of its CPU time", seconds / peer_seconds, 1)
        targets.at_most("share of its size", size / peer_size, 1)


def keep_text(sources: list[Path], folder: Path, *options: str) -> tuple[list[Path], int]:
    """Gives the results, and how many of their pages are pictures."""
    report = folder / "report.json"
    command = [HUSHPAGE, "redact", *sources, "--keep-text", "--pdfa", "-q", "--report", report]
    run(*command, *options, "-o", folder, codes=CODES_WITH_RESULTS)
    files = json.loads(report.read_text())["files"]
    results = [folder / f"{path.stem}.redacted.pdf" for path in sources]
    return results, sum(len(file.get("picture_pages", [])) for file in files)


def check_kept_text(corpus: Path, folder: Path, targets: Targets) -> None:
    sources = sorted(corpus.glob("reading/pdfs/*.pdf"))
    print(f"--keep-text on {len(sources)} real pages")
    results, pictures = keep_text(sources, folder / "redacted")
    targets.at_least("percent that stay text", 100 * (1 - pictures / len(sources)), 95)
    targets.at_most("times the inputs' size", megabytes(results) / megabytes(sources), 1.5)
    check_files(results, targets)

    whole, _ = keep_text(sources, folder / "whole", "--operator", "keep", "--detector", "none")
    pairs = [
        (text_of(source).replace("\xad", "").split(), text_of(result).split())
        for source, result in zip(sources, whole, strict=True)
    ]
    in_order = sum(
        block.size
        for before, after in pairs
        for block in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    )
    print(
        f"  with nothing removed, Poppler reads {sum(a == b for a, b in pairs)} pages as it does"
        f" the input, and {100 * in_order / sum(len(a) for a, _ in pairs):.1f}% of all words"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    if not (corpus / "scans").is_dir():
        sys.exit(f"{corpus} holds no corpus. Pass CORPUS=FOLDER.")
    targets = Targets()
    with tempfile.TemporaryDirectory() as name:
        compare_scans(corpus, Path(name), targets)
        check_kept_text(corpus, Path(name), targets)
    targets.exit()


if __name__ == "__main__":
    main()
