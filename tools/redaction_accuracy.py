"""Redacts the corpus's bundle, and hands the results to the corpus's own scorer."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.targets import HUSHPAGE, Targets

DETECTOR = "dslim/bert-base-NER"


def bundle_files(corpus: Path) -> list[Path]:
    truths = sorted((corpus / "bundle").glob("*.truth.json"))
    if not truths:
        sys.exit(f"{corpus / 'bundle'} is missing. Pass CORPUS=FOLDER.")
    return [path.with_name(json.loads(path.read_text())["file"]) for path in truths]


def score(corpus: Path, output: Path) -> list[str]:
    """The scorer's lines: each fault, its tables, and last its totals."""
    scorer = [sys.executable, corpus / "../tools/score_redaction.py", corpus / "bundle", output]
    limits = ["--min-removed=0", "--min-kept=0", "--list"]
    run = subprocess.run(
        [*map(str, scorer), *limits], stdout=subprocess.PIPE, text=True, check=True
    )
    return run.stdout.splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    files = bundle_files(corpus)
    with tempfile.TemporaryDirectory() as name:
        output = Path(name)
        options = ["--detector", DETECTOR, "-q", "-o", name, "--report", f"{name}/report.json"]
        subprocess.run([HUSHPAGE, "redact", *files, *options], check=True)
        report = json.loads((output / "report.json").read_text())
        lines = score(corpus, output)
    print(*lines, sep="\n")
    removed, kept = map(float, re.findall(r"([\d.]+)%", lines[-1]))
    leaking = {line.split()[0] for line in lines if re.match(r"\S+ p\d+ .*: (?!lost$)", line)}
    unflagged = [
        path.name
        for path, file in zip(files, report["files"], strict=True)
        if path.stem in leaking and file["verdict"] == "clean"
    ]
    targets = Targets()
    targets.at_least("percent of values removed", removed, 97)
    targets.at_least("percent of other words kept", kept, 97)
    targets.note(f"files with a leak that are called clean: {unflagged}", not unflagged)
    targets.exit()


if __name__ == "__main__":
    main()
