"""Compares `hushpage extract` with the `gliner2` package on one checkpoint."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tools.reference import gliner2_package
from tools.reference.texts import AWKWARD, EVERY_TASK, LABELS, prose

TOLERANCE = 2e-5


def largest_difference(ours: object, theirs: object) -> float:
    """Between scores; infinite if anything else differs, the order of keys included."""
    if isinstance(ours, float) and isinstance(theirs, float):
        return abs(ours - theirs)
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return largest_difference(list(ours.items()), list(theirs.items()))
    if (
        isinstance(ours, list | tuple)
        and isinstance(theirs, list | tuple)
        and len(ours) == len(theirs)
    ):
        return max(map(largest_difference, ours, theirs), default=0.0)
    return 0.0 if ours == theirs else math.inf


def extract(
    checkpoint: Path, text: str, schema: dict[str, Any], threshold: float, threads: int
) -> object:
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(schema, file)
        file.flush()
        options = {
            "detector": checkpoint,
            "schema": file.name,
            "threshold": threshold,
            "threads": threads,
        }
        command = [
            "build/release/bin/hushpage",
            "extract",
            "-",
            *(f"--{k}={v}" for k, v in options.items()),
        ]
        return json.loads(
            subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    checkpoint = parser.parse_args().checkpoint
    model = gliner2_package.load(checkpoint)
    # At a threshold of 0 every word lies in some span, so low scores are compared too.
    cases: list[tuple[str, dict[str, Any], float]] = [
        (text, {"entities": LABELS[:3]}, 0) for text in AWKWARD
    ]
    cases += [(prose(96), {"entities": LABELS[:16]}, 0), (prose(320), {"entities": LABELS}, 0.5)]
    cases += [(prose(40), EVERY_TASK, 0.5), (prose(700), EVERY_TASK, 0.5)]
    failures = 0
    for text, schema, threshold in cases:
        theirs = gliner2_package.extract(model, text, schema, threshold)
        ours = extract(checkpoint, text, schema, threshold, threads=2)
        difference = largest_difference(ours, theirs)
        holds = difference < TOLERANCE and ours == extract(
            checkpoint, text, schema, threshold, threads=1
        )
        failures += not holds
        verdict = "ok    " if holds else "FAILED"
        scores = json.dumps(theirs).count('"confidence"')
        print(
            f"{verdict} {scores:5} scores within {difference:.1e}  {text[:40]!r}",
            flush=True,
        )
    sys.exit(f"{failures} texts differ" if failures else 0)


if __name__ == "__main__":
    main()
