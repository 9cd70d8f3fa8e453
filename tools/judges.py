"""Runs the program, and the corpus's own judges on what it gives."""

import re
import subprocess
import sys
from pathlib import Path

# A flag or an incomplete page still leaves a result to score.
CODES_WITH_RESULTS = (0, 6, 8)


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
