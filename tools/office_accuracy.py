"""The corpus's Office files and mail: their Markdown beside docling's, and their results drawn."""

import argparse
import html
import re
import tempfile
from collections import Counter
from pathlib import Path

from PIL import Image, ImageChops

from bench.targets import HUSHPAGE, Targets
from tools.judges import CODES_WITH_RESULTS, run

DRAWN = (".docx", ".xlsx", ".pptx")


def words_of(markdown: str) -> Counter[str]:
    text = html.unescape(re.sub("<!--.*?-->", "", markdown))
    return Counter(re.findall(r"[^\W_]+", text))


def compare_words(files: list[Path], targets: Targets) -> None:
    shares = []
    for path in files:
        truth = path.with_name(path.name + ".md")
        if not truth.exists():
            continue
        theirs = words_of(truth.read_text())
        missing = theirs - words_of(run(HUSHPAGE, "convert", path, codes=CODES_WITH_RESULTS))
        shares.append((theirs.total() - missing.total(), theirs.total()))
        if missing:
            print(
                f"{path.name} lacks {missing.total()} of {theirs.total()}: {' '.join(missing)[:70]}"
            )
    found, total = map(sum, zip(*shares, strict=True))
    targets.at_least("percent of docling's words", 100 * found / total, 97)


def pages_of(pdf: Path) -> list[Image.Image]:
    run("pdftoppm", "-r", 50, "-gray", pdf, pdf.with_suffix(""))
    return [Image.open(path) for path in sorted(pdf.parent.glob(f"{pdf.stem}-*.pgm"))]


def share_changed(before: Image.Image, after: Image.Image) -> float:
    counts = ImageChops.difference(before, after).histogram()
    return sum(counts[64:]) / sum(counts)


def compare_drawings(files: list[Path], folder: Path, targets: Targets) -> None:
    """With nothing to remove, only links' looks and what is left out may change."""
    run(HUSHPAGE, "redact", *files, "-o", folder / "default", codes=CODES_WITH_RESULTS)
    targets.at_least("files redacted", len(list((folder / "default").iterdir())), len(files))
    inputs = [path for path in files if path.suffix in DRAWN]
    keep_all = ("--detector", "none", "--operator", "keep")
    run(HUSHPAGE, "redact", *inputs, *keep_all, "-o", folder, codes=CODES_WITH_RESULTS)
    results = [folder / f"{path.stem}.redacted{path.suffix}" for path in inputs]
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    run(
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "pdf",
        "--outdir",
        folder,
        *inputs,
        *results,
    )
    alike = 0
    for path, result in zip(inputs, results, strict=True):
        before, after = (pages_of(folder / f"{one.stem}.pdf") for one in (path, result))
        changed = max(map(share_changed, before, after)) if len(before) == len(after) else 1
        alike += changed == 0
        if changed:
            print(f"{path.name}: {changed:.2%} of a page's pixels differ")
    print(f"{alike} of {len(inputs)} results are drawn as their inputs are")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    office = parser.parse_args().corpus / "office"
    files = [path for path in sorted(office.iterdir()) if path.suffix != ".md"]
    targets = Targets()
    compare_words(files, targets)
    with tempfile.TemporaryDirectory() as folder:
        compare_drawings(files, Path(folder), targets)
    targets.exit()


if __name__ == "__main__":
    main()
