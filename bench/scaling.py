"""How a page's time falls with more threads, and the serial share that this implies."""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.process import measure
from bench.targets import HUSHPAGE

STAGES = ("vision", "prefill", "decode")


def seconds_by_stage(command: list[object], threads: int) -> dict[str, float]:
    run = measure([*command, "--threads", threads], accepted=(0, 6))
    stages = run.stage_seconds()
    seconds = {name: stages[name] for name in STAGES}
    return seconds | {"the rest": run.seconds - sum(seconds.values()), "whole": run.seconds}


def serial_share(alone: float, together: float, threads: int) -> float:
    """By Amdahl's law. It counts a wait for memory as serial too."""
    return (together / alone - 1 / threads) / (1 - 1 / threads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    arguments, options = parser.parse_known_args()
    command = [HUSHPAGE, "convert", arguments.page, "--device", "cpu", "--raw", "--timings"]
    command += options
    cores = len(os.sched_getaffinity(0))
    seconds_by_stage(command, cores)  # It packs the weights.
    alone = seconds_by_stage(command, 1)
    print("1 thread:", ", ".join(f"{name} {value:.2f} s" for name, value in alone.items()))
    for threads in (count for count in (2, 4, 8, 16, 32) if count <= cores):
        parts = (
            f"{name} {value:.2f} s ({serial_share(alone[name], value, threads):.0%} serial)"
            for name, value in seconds_by_stage(command, threads).items()
        )
        print(f"{threads} threads:", ", ".join(parts), flush=True)

    # No overlap of one page's decoding with the next page's tower could do better than this.
    started = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        list(pool.map(seconds_by_stage, [command] * 2, [max(cores // 2, 1)] * 2))
    each = (time.perf_counter() - started) / 2
    print(f"Two pages at once, on half the cores each: {each:.2f} s a page")


if __name__ == "__main__":
    main()
