"""Scores `convert` on the public reading benchmark, beside liteparse."""

import argparse
import re
import tempfile
from pathlib import Path

from bench.targets import HUSHPAGE, Targets
from tools.judges import CODES_WITH_RESULTS, judge, run

LITEPARSE = Path("build/venv/liteparse/bin/lit")
# Overall, and for tables.
GOALS = {"text": (0.89, 0.82), "auto": (0.92, 0.93)}


def command_of(reader: str, corpus: Path, output: Path) -> list[object]:
    pages = corpus / "reading/pdfs"
    if reader == "liteparse":
        return [LITEPARSE, "batch-parse", pages, output, "--format=markdown", "--no-ocr", "-q"]
    return [HUSHPAGE, "convert", pages, "--reader", reader, "-q", "-o", output]


def score(corpus: Path, output: Path) -> dict[str, float]:
    line = judge(corpus, "score_markdown", output, *sorted(corpus.glob("reading/truth/*.md")))[-1]
    return {name: float(value) for name, value in re.findall(r"([a-z]+) (\d\.\d+)", line)}


def report(reader: str, scores: dict[str, float], targets: Targets) -> None:
    print(f"{reader}:", ", ".join(f"{name} {value:.3f}" for name, value in scores.items()))
    for name, goal in zip(("overall", "tables"), GOALS.get(reader, ()), strict=False):
        targets.at_least(f"{name}, in percent", 100 * scores[name], 100 * goal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    targets = Targets()
    for reader in ("liteparse", *GOALS):
        with tempfile.TemporaryDirectory() as output:
            run(*command_of(reader, corpus, Path(output)), codes=CODES_WITH_RESULTS)
            report(reader, score(corpus, Path(output)), targets)
    targets.exit()


if __name__ == "__main__":
    main()
