"""Runs a program from start to exit, and watches its time and private memory."""

import json
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from tools.judges import CODES_WITH_RESULTS

SAMPLE_SECONDS = 0.02


@dataclass
class Run:
    seconds: float
    peak_private_mb: float
    output: str
    log: list[tuple[float, str]]  # Each line of standard error, with the time when it came.

    def events(self) -> list[dict[str, Any]]:
        """What `--timings` printed."""
        return [json.loads(line) for _, line in self.log if line.startswith("{")]

    def stage_seconds(self) -> dict[str, float]:
        """Of a stage that came more than once, the last time."""
        return {a["stage"]: b["seconds"] - a["seconds"] for a, b in pairwise(self.events())}


def private_mb(pid: int) -> float:
    """With its workers."""
    try:
        found = re.search(r"RssAnon:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
        children = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except (FileNotFoundError, ProcessLookupError):
        return 0.0
    own = int(found[1]) * 1024 / 1e6 if found else 0.0
    return own + sum(private_mb(int(child)) for child in " ".join(children).split())


def measure(command: Sequence[object], accepted: Sequence[int] = (0,)) -> Run:
    log: list[tuple[float, str]] = []
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            [str(word) for word in command], stdout=output, stderr=subprocess.PIPE
        )

        def collect_log() -> None:
            for line in process.stderr or ():
                log.append((time.perf_counter() - started, line.decode(errors="replace")))

        collector = threading.Thread(target=collect_log)
        collector.start()
        peak = 0.0
        while process.poll() is None:  # The kernel keeps no peak of RssAnon, so it is sampled.
            peak = max(peak, private_mb(process.pid))
            time.sleep(SAMPLE_SECONDS)
        seconds = time.perf_counter() - started
        collector.join()
        if process.returncode not in accepted:
            last_lines = "".join(line for _, line in log[-10:])
            raise RuntimeError(f"{command[0]} ended with {process.returncode}:\n{last_lines}")
        output.seek(0)
        return Run(seconds, peak, output.read().decode(errors="replace"), log)


def cpu_time(*command: object) -> tuple[float, Run]:
    """With that of its own children, such as Tesseract."""
    started = sum(os.times()[2:4])
    run = measure(command, CODES_WITH_RESULTS)
    return sum(os.times()[2:4]) - started, run
