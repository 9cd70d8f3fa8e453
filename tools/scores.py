"""Scores the program on the corpus and the cases, by their own judges, and fails if a score falls.

The scores to hold are in tools/scores.json. After an improvement, raise them with --record.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.targets import HUSHPAGE, Targets

DETECTOR = "dslim/bert-base-NER"
RECORDED = Path(__file__).with_name("scores.json")
# The types that the default policy keeps count neither way.
IGNORED = "ORGANIZATION,TITLE,DATE_TIME,AGE,NRP,GPE,DOMAIN_NAME,IGNORED"
# A flag or an incomplete page still leaves a result to score.
CODES_WITH_RESULTS = (0, 6, 8)

# Each measure's name and value. Higher is better.
Scores = Iterator[tuple[str, float]]


def run(*command: object, codes: tuple[int, ...] = (0,), stdin: str = "") -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode not in codes:
        sys.exit(f"{' '.join(words[:3])} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def judge(corpus: Path, name: str, *arguments: object) -> list[str]:
    """A judge's lines. It exits with 1 below limits of its own, which do not count here."""
    lines = run(sys.executable, corpus / f"../tools/{name}.py", *arguments, codes=(0, 1))
    if not lines:
        sys.exit(f"{name}.py printed nothing")
    return lines.splitlines()


def percents(line: str) -> list[float]:
    return [float(number) for number in re.findall(r"([\d.]+)%", line)]


def redact(files: list[Path], output: Path) -> Path:
    """Gives the report."""
    report = output / "report.json"
    options = ["--detector", DETECTOR, "-q", "-o", output, "--report", report]
    run(HUSHPAGE, "redact", *files, *options, codes=CODES_WITH_RESULTS)
    return report


def bundle_files(corpus: Path) -> list[Path]:
    truths = sorted((corpus / "bundle").glob("*.truth.json"))
    return [path.with_name(json.loads(path.read_text())["file"]) for path in truths]


def judge_bundle(corpus: Path, output: Path) -> list[str]:
    """Each fault, the tables, and last the totals."""
    return judge(corpus, "score_redaction", corpus / "bundle", output, "--list")


def score_bundle(corpus: Path, output: Path) -> Scores:
    files = bundle_files(corpus)
    entries = json.loads(redact(files, output).read_text())["files"]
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
        lines = judge(corpus, "check_cases", cases, "--hushpage", HUSHPAGE, "--detector", DETECTOR)
        failed = {line.split()[1].rstrip(":") for line in lines if line.startswith("FAIL ")}
        # One by one, so that a case that starts to pass cannot hide one that stops.
        for case in json.loads(cases.read_text()):
            yield f"{cases.parent.name} case: {case['file']}", int(case["file"] not in failed)


def score_texts(corpus: Path, output: Path) -> Scores:
    for texts in [corpus / "pii/presidio_synth.json", *sorted(corpus.glob("pii/real/*.json"))]:
        records = [json.dumps({"text": t["full_text"]}) for t in json.loads(texts.read_bytes())]
        scan = [HUSHPAGE, "scan", "-", "--format=jsonl", "--field=text", "--detector", DETECTOR]
        lines = run(*scan, codes=CODES_WITH_RESULTS, stdin="\n".join(records)).splitlines()
        found = output / texts.name
        found.write_text(json.dumps([json.loads(line)["findings"] for line in lines]))
        covered, other = percents(
            judge(corpus, "score_text", texts, found, "--ignore", IGNORED)[-1]
        )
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
    convert = [HUSHPAGE, "convert", corpus / "reading/pdfs", "--reader=text", "-q", "-o", output]
    run(*convert, codes=CODES_WITH_RESULTS)
    line = judge(corpus, "score_markdown", output, *sorted(corpus.glob("reading/truth/*.md")))[-1]
    for measure, value in re.findall(r"([a-z]+) (\d\.\d+)", line):
        yield f"reading: {measure} in percent", round(100 * float(value), 1)


PARTS: dict[str, Callable[[Path, Path], Scores]] = {
    "cases": score_cases,
    "bundle": score_bundle,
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
