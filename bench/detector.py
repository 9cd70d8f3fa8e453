"""The default detector beside bert-base-NER, in hushpage and in Presidio, against targets."""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from presidio_analyzer import AnalyzerEngine

from bench.presidio import load_analyzer
from bench.process import Run, measure
from bench.targets import HUSHPAGE, Targets
from tools.judges import CODES_WITH_RESULTS
from tools.text_accuracy import as_records, labelled_sets, score

DETECTORS = ("hushpage-pii", "bert-ner")
# English, since the peers read nothing else.
TIMED_SETS = ("en-court", "en-web")
ROUNDS = 3
# What our default policy keeps. Presidio has only LOCATION for a street, so its places go.
KEPT = {"ORGANIZATION", "NRP", "URL", "DATE_TIME"}


def scan(path: Path, detector: str) -> Run:
    return measure(
        [HUSHPAGE, "scan", path, "--field=text", "--detector", detector], CODES_WITH_RESULTS
    )


def texts_of(path: Path) -> list[str]:
    return [text["full_text"] for text in json.loads(path.read_bytes())]


def presidio_spans(analyzer: AnalyzerEngine, texts: list[str]) -> list[list[tuple[int, int]]]:
    return [
        [(f.start, f.end) for f in analyzer.analyze(text, "en") if f.entity_type not in KEPT]
        for text in texts
    ]


def compare_starts(folder: Path, targets: Targets) -> None:
    path = folder / "short.jsonl"
    path.write_text('{"text": "Write to Nuria Velt at a@example.com"}\n')
    rounds = [[scan(path, name).seconds for name in DETECTORS] for _ in range(15)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"From start to a short text's answer: {ours:.2f} s, with bert-base-NER {theirs:.2f} s")
    targets.at_most("times as long", ours / theirs, 2)


def compare_rates(corpus: Path, folder: Path, analyzer: AnalyzerEngine, targets: Targets) -> None:
    """Ours are whole processes, with their start. Presidio's models are loaded already."""
    sets = [corpus / f"pii/real/{name}.json" for name in TIMED_SETS]
    texts = [text for each in sets for text in texts_of(each)]
    words = sum(len(text.split()) for text in texts)
    path = folder / "long.jsonl"
    path.write_text("\n".join(map(as_records, sets)))
    rounds = []
    for _ in range(ROUNDS):
        ours, bert = (scan(path, name) for name in DETECTORS)
        started = time.perf_counter()
        presidio_spans(analyzer, texts)
        rates = [words / s for s in (ours.seconds, bert.seconds, time.perf_counter() - started)]
        print("Words a second: {:.0f}, with bert-base-NER {:.0f}, Presidio {:.0f}".format(*rates))
        rounds.append((rates[0] / rates[1], rates[0] / rates[2], ours.peak_private_mb))
    over_bert, over_presidio, private_mb = map(statistics.median, zip(*rounds, strict=True))
    targets.at_least("times as fast as with bert-base-NER", over_bert, 3)
    targets.at_least("times as fast as Presidio", over_presidio, 5)
    targets.at_most("MB of private memory", private_mb, 150)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    measure([HUSHPAGE, "models", "pull", *DETECTORS])
    analyzer = load_analyzer()
    for texts in labelled_sets(corpus):
        covered, other = score(corpus, texts, presidio_spans(analyzer, texts_of(texts)))
        print(f"Presidio on {texts.stem}: {covered}% of values, {other}% of other letters")
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        compare_starts(Path(folder), targets)
        compare_rates(corpus, Path(folder), analyzer, targets)
    targets.exit()


if __name__ == "__main__":
    main()
