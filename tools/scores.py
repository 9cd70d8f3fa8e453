"""Scores the program on the corpus and the cases, by their own judges, and fails if a score falls.

The scores to hold are in tools/scores.json. After an improvement, raise them with --record.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.targets import HUSHPAGE, Targets
from tools import reading_accuracy
from tools.judges import CODES_WITH_RESULTS, judge, percents, run
from tools.text_accuracy import labelled_sets, score, spans_found

RECORDED = Path(__file__).with_name("scores.json")

# Each measure's name and value. Higher is better.
Scores = Iterator[tuple[str, float]]


def redact(files: list[Path], output: Path, *more: str) -> Path:
    """Gives the report."""
    report = output / "report.json"
    options = ["-q", "-o", output, "--report", report, *more]
    run(HUSHPAGE, "redact", *files, *options, codes=CODES_WITH_RESULTS)
    return report


def bundle_files(corpus: Path) -> list[Path]:
    truths = sorted((corpus / "bundle").glob("*.truth.json"))
    return [path.with_name(json.loads(path.read_text())["file"]) for path in truths]


def judge_bundle(corpus: Path, output: Path) -> list[str]:
    """Each fault, the tables, and last the totals."""
    return judge(corpus, "score_redaction", corpus / "bundle", output, "--list")


def score_bundle(corpus: Path, output: Path, *options: str) -> Scores:
    files = bundle_files(corpus)
    entries = json.loads(redact(files, output, *options).read_text())["files"]
    lines = judge_bundle(corpus, output)
    faults = [line for line in lines if re.match(r"\S+ p\d+ .*: ", line)]
    print(*faults, sep="\n")
    leaking = {line.split()[0] for line in faults if not line.endswith(": lost")}
    removed, kept = percents(lines[-1])
    yield "bundle: percent of values removed", removed
    yield "bundle: percent of other words kept", kept
    honest = [
        path.stem not in leaking or entry["verdict"] != "clean"
        for path, entry in zip(files, entries, strict=True)
    ]
    yield "bundle: files not called clean over a leak", sum(honest)


def score_cases(corpus: Path, _: Path) -> Scores:
    for cases in sorted((corpus / "../cases").glob("*/cases.json")):
        lines = judge(
            corpus, "check_cases", cases, "--hushpage", HUSHPAGE, "--detector", "hushpage-pii"
        )
        failed = {line.split()[1].rstrip(":") for line in lines if line.startswith("FAIL ")}
        # One by one, so that a case that starts to pass cannot hide one that stops.
        for case in json.loads(cases.read_text()):
            yield f"{cases.parent.name} case: {case['file']}", int(case["file"] not in failed)


def score_texts(corpus: Path, _: Path) -> Scores:
    for texts in labelled_sets(corpus):
        covered, other = score(corpus, texts, spans_found(texts))
        yield f"{texts.stem}: percent of values covered", covered
        yield f"{texts.stem}: percent of other letters kept", round(100 - other, 1)


def score_scans(corpus: Path, output: Path) -> Scores:
    forms = corpus / "scans/forms"
    report = redact(sorted(forms.glob("*.png")), output)
    lines = judge(corpus, "score_boxes", forms, corpus / "scans/labels.json", output, report)
    removed, kept, _ = percents(lines[-1])
    yield "scans: percent of values removed", removed
    yield "scans: percent of other words kept", kept


def score_reading(corpus: Path, output: Path) -> Scores:
    run(*reading_accuracy.command_of("text", corpus, output), codes=CODES_WITH_RESULTS)
    for measure, value in reading_accuracy.score(corpus, output).items():
        yield f"reading: {measure} in percent", round(100 * value, 1)


PARTS: dict[str, Callable[[Path, Path], Scores]] = {
    "cases": score_cases,
    "bundle": score_bundle,
    "bundle-as-text": lambda corpus, output: score_bundle(corpus, output, "--keep-text"),
    "texts": score_texts,
    "scans": score_scans,
    "reading": score_reading,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=PARTS, action="append", help="may be repeated")
    parser.add_argument("--record", action="store_true", help="store the scores as those to hold")
    arguments = parser.parse_args()
    if not (arguments.corpus / "bundle").is_dir():
        sys.exit(f"{arguments.corpus} holds no corpus. Pass CORPUS=FOLDER.")
    recorded: dict[str, dict[str, float]] = json.loads(RECORDED.read_text())
    targets = Targets()
    for part in arguments.only or PARTS:
        with tempfile.TemporaryDirectory() as output:
            scores = dict(PARTS[part](arguments.corpus, Path(output)))
        if arguments.record:
            recorded[part] = scores
            RECORDED.write_text(json.dumps(recorded, indent=2) + "\n")
        floors = recorded.get(part, {})
        for name in {**floors, **scores}:
            targets.at_least(name, scores.get(name, -1), floors.get(name, 0))
    targets.exit()


if __name__ == "__main__":
    main()
