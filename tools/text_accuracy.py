"""Scores a detector, with the rules, on texts that others have labelled."""

import argparse
import json
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.targets import HUSHPAGE, Targets
from tools.judges import CODES_WITH_RESULTS, judge, percents, run
from tools.training import sources
from tools.training.examples import NOTHING, PERSON, Example, text_of

# The types that the default policy keeps count neither way.
IGNORED = "ORGANIZATION,TITLE,DATE_TIME,AGE,NRP,GPE,DOMAIN_NAME,IGNORED"


def labelled_sets(corpus: Path) -> list[Path]:
    return [corpus / "pii/presidio_synth.json", *sorted(corpus.glob("pii/real/*.json"))]


def as_records(texts: Path) -> str:
    return "\n".join(json.dumps({"text": t["full_text"]}) for t in json.loads(texts.read_bytes()))


def spans_found(texts: Path, *options: str) -> list[Any]:
    scan = [HUSHPAGE, "scan", "-", "--format=jsonl", "--field=text", *options]
    lines = run(*scan, codes=CODES_WITH_RESULTS, stdin=as_records(texts)).splitlines()
    return [json.loads(line)["findings"] for line in lines]


def score(corpus: Path, texts: Path, spans: list[Any]) -> list[float]:
    """The percent of values that are covered, and of other letters."""
    with tempfile.NamedTemporaryFile("w") as found:
        json.dump(spans, found)
        found.flush()
        return percents(judge(corpus, "score_text", texts, found.name, "--ignore", IGNORED)[-1])


def as_labelled(example: Example) -> dict[str, Any]:
    spans, at = [], 0
    for text, kinds in example:
        if kinds != NOTHING:
            name = "PERSON" if kinds == PERSON else "IGNORED"
            spans.append(
                {"entity_type": name, "start_position": at, "end_position": at + len(text)}
            )
        at += len(text)
    return {"full_text": text_of(example), "spans": spans}


def kept_back_sets(corpus: Path, downloads: Path) -> Iterator[Path]:
    """For the languages that the corpus lacks."""
    measured = {path.name[:2] for path in corpus.glob("pii/real/*.json")}
    for source in (each for each in sources.PUBLIC if each.name[:2] not in measured):
        examples = sources.load(source, corpus, downloads)[1]
        path = downloads / f"{source.name}.json"
        path.write_text(json.dumps([as_labelled(example) for example in examples]))
        yield path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--detector", help="any that `hushpage scan` takes")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument(
        "--kept-back",
        type=Path,
        metavar="DOWNLOADS",
        help="also score the sentences that training keeps back, fetching them into this folder",
    )
    arguments = parser.parse_args()
    corpus = arguments.corpus
    options = ["--detector", arguments.detector] if arguments.detector else []
    options += ["--fast"] if arguments.fast else []
    sets = labelled_sets(corpus)
    if arguments.kept_back:
        sets += kept_back_sets(corpus, arguments.kept_back)
    real = []
    for texts in sets:
        covered, other = score(corpus, texts, spans_found(texts, *options))
        print(
            f"{texts.stem:15} {covered:5.1f}% of values, {other:4.1f}% of other letters", flush=True
        )
        if texts.parent.name == "real":
            real.append((covered, other))
    targets = Targets()
    values, others = zip(*real, strict=True)
    targets.at_least("mean percent of values covered", statistics.mean(values), 92)
    targets.at_least("percent in the worst set", min(values), 85)
    targets.at_most("mean percent of other letters covered", statistics.mean(others), 1.5)
    targets.exit()


if __name__ == "__main__":
    main()
