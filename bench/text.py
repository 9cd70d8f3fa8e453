"""GLiNER2 beside the `gliner2` package in one run, and the rules alone, against targets."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.process import measure
from bench.targets import BIN, HUSHPAGE, Targets
from tools.reference import gliner2_package
from tools.reference.texts import LABELS, SENTENCES, prose
from tools.text_parity import largest_difference

# Words, labels, calls, and how many times as fast we must be.
SIZES = [(20, 5, 15, 3.0), (96, 16, 9, 1.7), (2000, 42, 3, 3.0)]
# PyTorch's threads spin for a while after a call, and would be charged to ours.
PAUSE_SECONDS = 0.3

# From a text and a schema to the seconds taken and the result.
Call = Callable[[str, dict[str, Any]], tuple[float, Any]]


@contextmanager
def loaded_detector(checkpoint: Path, *options: str) -> Iterator[Call]:
    command = [str(BIN / "hushpage_extract_timer"), str(checkpoint), *options]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as timer:

        def call(text: str, schema: dict[str, Any]) -> tuple[float, Any]:
            assert timer.stdin and timer.stdout
            print(json.dumps(schema), text, sep="\n", file=timer.stdin, flush=True)
            seconds, result = timer.stdout.readline().split(" ", 1)
            return float(seconds), json.loads(result)

        yield call


def compare_calls(checkpoint: Path, targets: Targets) -> None:
    model = gliner2_package.load(checkpoint)

    def theirs(text: str, schema: dict[str, Any]) -> tuple[float, Any]:
        start = time.perf_counter()
        result = gliner2_package.extract(model, text, schema)
        return time.perf_counter() - start, result

    with loaded_detector(checkpoint) as ours, loaded_detector(checkpoint, "--fast") as fast:
        everyone = (ours, fast, theirs)
        for call in everyone:
            call(prose(20), {"entities": LABELS[:5]})
        for words, labels, calls, target in SIZES:
            runs: dict[Call, list[tuple[float, Any]]] = {call: [] for call in everyone}
            for call in everyone * calls:
                time.sleep(PAUSE_SECONDS)
                runs[call].append(call(prose(words), {"entities": LABELS[:labels]}))
            our, quick, their = (
                statistics.median(run[0] for run in runs[call]) for call in everyone
            )
            print(
                f"{words} words, {labels} labels: {our:.3f} s, with --fast {quick:.3f} s,",
                f"the package {their:.3f} s",
            )
            targets.note(
                "the same result", largest_difference(runs[ours][0][1], runs[theirs][0][1]) < 2e-5
            )
            targets.at_least("times as fast", their / our, target)
            targets.at_least("times as fast with --fast", their / quick, 5)


def measure_process(checkpoint: Path, folder: Path, targets: Targets) -> None:
    print("The whole process")
    path = folder / "text.txt"
    command = [HUSHPAGE, "extract", path, "--detector", checkpoint, "--labels"]
    path.write_text(prose(20))
    seconds = statistics.median(measure([*command, ",".join(LABELS[:5])]).seconds for _ in range(5))
    targets.at_most("seconds to a short text's answer", seconds, 1)
    path.write_text(prose(2000))
    peak = measure([*command, ",".join(LABELS)]).peak_private_mb
    targets.at_most("MB of private memory, at 2,000 words", peak, 300)


def paragraph(generator: random.Random) -> str:
    return " ".join(generator.choices(SENTENCES, k=4))


def customer(generator: random.Random) -> dict[str, str]:
    """Three values that no other record has, and a remark."""
    number = generator.randrange(10**7)
    return {
        "customer_id": f"C{number}",
        "email": f"user{number}@example.org",
        "phone": f"+49 30 {number:07}",
        "note": generator.choice(SENTENCES),
    }


def measure_rules(folder: Path, targets: Targets) -> None:
    makers: dict[str, tuple[str, Callable[[random.Random], str]]] = {
        "prose.txt": ("", paragraph),
        "table.csv": (
            "customer_id,email,phone,note\n",
            lambda g: ",".join(f'"{v}"' for v in customer(g).values()),
        ),
        "records.jsonl": ("", lambda g: json.dumps(customer(g))),
    }
    for name, (header, make_line) in makers.items():
        seconds = []
        path = folder / name
        for megabytes in (4, 40):
            generator = random.Random(megabytes)
            with path.open("w") as file:
                size = file.write(header)
                while size < megabytes * 10**6:
                    size += file.write(make_line(generator) + "\n")
            runs = [measure([HUSHPAGE, "redact", path, "--detector", "none"]) for _ in range(3)]
            seconds.append(statistics.median(run.seconds for run in runs))
            print(
                f"The rules alone, {megabytes} MB of {name}: {seconds[-1]:.2f} s, "
                f"{runs[0].peak_private_mb:.0f} MB private"
            )
        targets.at_least("MB a second", 40 / seconds[1], 5)
        # The allowance is for noise, and for tables of values that outgrow the CPU's caches.
        targets.at_most("times as long for ten times the text", seconds[1] / seconds[0], 12)


def measure_repeats(folder: Path, targets: Targets) -> None:
    """A rule that walks a run from each of its words shows here, and in no ordinary text."""
    path = folder / "repeats.txt"
    for unit in ("A-", "Aa-", "Aa ", "Mr. ", "name: ", "a.", "1 ", "1(", "rue-"):
        seconds = []
        for size in (10_000, 100_000):
            path.write_text(unit * (size // len(unit)))
            seconds.append(measure([HUSHPAGE, "scan", path, "--detector", "none"]).seconds)
        targets.at_most(
            f"times as long for ten times as many {unit!r}", seconds[1] / seconds[0], 12
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    checkpoint = parser.parse_args().checkpoint
    targets = Targets()
    compare_calls(checkpoint, targets)
    with tempfile.TemporaryDirectory() as folder:
        measure_process(checkpoint, Path(folder), targets)
        measure_rules(Path(folder), targets)
        measure_repeats(Path(folder), targets)
    targets.exit()


if __name__ == "__main__":
    main()
