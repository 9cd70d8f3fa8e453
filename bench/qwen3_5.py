"""Qwen3.5 beside llama.cpp and transformers in one run, against targets."""

import argparse
import itertools
import statistics
import tempfile
import time
from pathlib import Path

from PIL import ImageChops

from bench import llama_cpp
from bench.process import measure
from bench.targets import HUSHPAGE, Targets
from tools.reference.qwen3_5 import Reference
from tools.reference.qwen3_5_stand_in import picture

TOKENS = 33


def read(
    checkpoint: Path,
    size: tuple[int, int],
    geometry: str,
    tokens: int,
    images: int = 1,
    fast: bool = False,
) -> dict[str, float]:
    """Seconds by stage, and the private memory. A stand-in's loops would flatter drafts."""
    with tempfile.TemporaryDirectory() as folder:
        for index in range(images):
            ImageChops.offset(picture(*size), 37 * index, 0).save(f"{folder}/{index}.png")
        options = ["--geometry", geometry, "--max-tokens", tokens, "--batch", images, "--no-draft"]
        options += ["--fast"] if fast else []
        run = measure(
            [HUSHPAGE, "ocr", folder, "--reader", checkpoint, *options, "--timings"], accepted=(6,)
        )
    events = run.events()
    figures = {"memory": run.peak_private_mb}
    for event, following in itertools.pairwise(events):
        figures[event["stage"]] = following["seconds"] - event["seconds"]
        figures[event["stage"] + " count"] = following["previous_count"]
    return figures


def time_reference(reference: Reference, size: tuple[int, int], tokens: int) -> float:
    start = time.perf_counter()
    reference.read(picture(*size), "buckets", tokens)
    return time.perf_counter() - start


def compare(checkpoint: Path, rounds: int, targets: Targets) -> None:
    reference = Reference(checkpoint)
    time_reference(reference, (1024, 128), 2)
    for is_fast in (False, True):
        read(checkpoint, (1024, 128), "buckets", 2, fast=is_fast)
    ratios: dict[tuple[str, float], list[float]] = {}
    peak = 0.0
    for _ in range(rounds):
        line = read(checkpoint, (1024, 128), "buckets", TOKENS)
        prefill, decoding = line["prefill count"] / line["prefill"], (TOKENS - 1) / line["decode"]
        fast = read(checkpoint, (1024, 128), "buckets", TOKENS, fast=True)
        fast_prefill = fast["prefill count"] / fast["prefill"]
        peer_prefill, peer_decoding = llama_cpp.rates(
            checkpoint, int(line["prefill count"]), TOKENS - 1
        )
        first = time_reference(reference, (1024, 128), 1)
        slow_decoding = (TOKENS - 1) / (time_reference(reference, (1024, 128), TOKENS) - first)
        page = read(checkpoint, (768, 1024), "buckets", 2)
        page_first = time_reference(reference, (768, 1024), 1)
        ours = [run["resize"] + run["vision"] + run["prefill"] for run in (line, page)]
        print(
            f"  prefill {prefill:.0f} tokens/s, --fast {fast_prefill:.0f},",
            f"llama.cpp {peer_prefill:.0f}",
        )
        print(
            f"  decoding {decoding:.1f} tokens/s, llama.cpp {peer_decoding:.1f}, "
            f"transformers {slow_decoding:.1f}"
        )
        print(
            f"  first token {ours[0]:.1f} and {ours[1]:.1f} s, "
            f"transformers {first:.1f} and {page_first:.1f}"
        )
        peak = max(peak, line["memory"], page["memory"])
        for key, ratio in {
            ("prefill, times llama.cpp BF16", 1.6): prefill / peer_prefill,
            ("prefill with --fast, times llama.cpp BF16", 2.5): fast_prefill / peer_prefill,
            ("decoding, times llama.cpp BF16", 1.1): decoding / peer_decoding,
            ("decoding, times transformers", 3.5): decoding / slow_decoding,
            ("first token at 1024x128, times transformers", 1.4): first / ours[0],
            ("first token at 768x1024, times transformers", 1.2): page_first / ours[1],
        }.items():
            ratios.setdefault(key, []).append(ratio)
    for (name, target), values in ratios.items():
        targets.at_least(name, statistics.median(values), target)
    targets.at_most("MB of private memory in the largest bucket", peak, 300)


def compare_batches(checkpoint: Path, rounds: int, targets: Targets) -> None:
    ratios = []
    for _ in range(rounds):
        runs = {count: read(checkpoint, (1024, 128), "buckets", TOKENS, count) for count in (1, 8)}
        one, eight = ((run["decode count"] - count) / run["decode"] for count, run in runs.items())
        print(f"  one line {one:.1f} tokens/s, eight {eight:.1f} in {runs[8]['memory']:.0f} MB")
        ratios.append(eight / one)
    targets.at_least("decoding eight lines, times one", statistics.median(ratios), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    llama_cpp.prepare_rates(arguments.checkpoint)
    targets = Targets()
    compare(arguments.checkpoint, arguments.rounds, targets)
    compare_batches(arguments.checkpoint, arguments.rounds, targets)
    for fast in (False, True):
        page = read(arguments.checkpoint, (1587, 2245), "natural", 2, fast=fast)
        print(
            f"  A4 at 192 dpi{' with --fast' * fast}:",
            f"vision {page['vision']:.0f} s, prefill {page['prefill']:.0f} s",
        )
        targets.at_most("MB of private memory for it", page["memory"], 1500)
    targets.exit()


if __name__ == "__main__":
    main()
