"""hushpage beside llama.cpp and transformers, in one run. Fails if a target is missed."""

import argparse
import io
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from bench import cost, llama_cpp
from bench.process import Run, measure
from bench.targets import BIN, HUSHPAGE, Targets

PAGES = ["2305.03393v1-pg9.p1", "2206.01062_pg3.p1"]
TINY_CHECKPOINT = "tests/data/tiny-granite-docling"


def machine_peaks() -> tuple[float, float]:
    """FLOP/s and bytes/s: the best of five, since noise only ever lowers them."""
    options = ["--benchmark_filter=peak", "--benchmark_repetitions=5", "--benchmark_format=json"]
    runs = json.loads(measure([BIN / "hushpage_bench", *options]).output)["benchmarks"]
    return max(run.get("flops", 0) for run in runs), max(run.get("bytes", 0) for run in runs)


def report_stages(run: Run, targets: Targets) -> None:
    peak_flops, peak_bytes = machine_peaks()
    print(f"  machine: {peak_flops / 1e9:.0f} GFLOP/s, {peak_bytes / 1e9:.1f} GB/s")
    events = [(at, json.loads(line)) for at, line in run.log if line.startswith("{")]
    seconds, counts = {}, {}
    for (_, event), (_, following) in itertools.pairwise(events):
        seconds[event["stage"]] = following["seconds"] - event["seconds"]
        counts[event["stage"]] = following["previous_count"]
    steps = events[-1][1]["previous_steps"] - 1  # The first token comes from the prefill.
    print(f"  {counts['decode']} tokens in {steps} steps")
    least_seconds = {
        "vision": cost.vision_flops(counts["vision"]) / peak_flops,
        "prefill": cost.prefill_flops(counts["prefill"]) / peak_flops,
        "decode": cost.decode_bytes(counts["prefill"], counts["decode"], steps) / peak_bytes,
    }
    for stage in ("render", "load", "resize", "vision", "prefill", "decode"):
        share = least_seconds.get(stage, 0) / seconds[stage]
        print(f"  {stage:8}{seconds[stage]:6.2f} s" + (f"  {share:.0%} of peak" if share else ""))
    targets.at_least("vision's share of peak", least_seconds["vision"] / seconds["vision"], 0.75)
    first_tile = next(at for at, event in events if event["stage"] == "vision")
    targets.at_most("seconds to the first tile", first_tile, 0.5)


def words_of(doctags: str) -> list[str]:
    """llama.cpp does not print control tokens, so only the rest can be compared."""
    return re.sub(r"<(?!loc_)[^<>]+>", "", doctags).split()


def compare_page(golden_path: Path, with_transformers: bool, targets: Targets) -> None:
    golden = json.loads(golden_path.read_text())
    image = golden_path.parent / golden["image"]
    print(f"{image.name}: {golden['tiles']} tiles, {len(golden['tokens'])} tokens")
    ours = measure([HUSHPAGE, "convert", image, "--raw", "--to", "doctags", "--timings"])
    print(f"  hushpage {ours.seconds:.1f} s")
    report_stages(ours, targets)
    targets.note("the reference's text", ours.output == golden["text"])
    targets.at_most("MB of private memory", ours.peak_private_mb, 280)

    fastest = float("inf")
    for flash_attention in ("on", "off"):
        peer = llama_cpp.read(image, flash_attention)
        fastest = min(fastest, peer.seconds)
        text = "same" if words_of(peer.output) == words_of(golden["text"]) else "other"
        print(
            f"  llama.cpp F16 -fa {flash_attention} {peer.seconds:.1f} s, "
            f"{peer.peak_private_mb:.0f} MB private, {text} text"
        )
    targets.at_least("times as fast as llama.cpp's faster setting", fastest / ours.seconds, 1.6)
    if with_transformers:
        threads = len(os.sched_getaffinity(0))
        reference = [sys.executable, "-m", "tools.reference.idefics3", "--threads", threads]
        peer = measure([*reference, image])
        reading = json.loads(peer.output)["seconds"]
        print(f"  transformers FP32 {reading:.1f} s without loading, {peer.seconds:.1f} s with")
        targets.at_least("times as fast as transformers", reading / ours.seconds, 3.5)


def write_scans(path: Path, pages: int) -> None:
    """Every page is a different 1 MB JPEG, so that keeping any of them would show."""
    random = np.random.default_rng(1)
    canvas = Canvas(str(path), pagesize=(612, 200))
    for _ in range(pages):
        scan = io.BytesIO()
        Image.fromarray(random.integers(0, 256, (600, 1800, 3), dtype=np.uint8)).save(
            scan, "JPEG", quality=90
        )
        canvas.drawImage(ImageReader(scan), 0, 0, 612, 200)
        canvas.showPage()
    canvas.save()


def compare_lengths(reader: str, targets: Targets) -> None:
    print(f"Private memory over a long PDF, with {reader}")
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for pages in (10, 100):
            path = Path(folder) / f"{pages}.pdf"
            write_scans(path, pages)
            command = [HUSHPAGE, "convert", path, "--reader", reader, "--max-tokens", 30]
            peaks.append(measure(command, accepted=(0, 6)).peak_private_mb)
            print(f"  {pages} pages: {peaks[-1]:.1f} MB")
    # The allowance is for the text, and for sampling a peak.
    targets.at_most("MB more for 100 pages", peaks[1] - peaks[0], 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goldens", type=Path)
    parser.add_argument(
        "--long-reader",
        default=TINY_CHECKPOINT,
        help="for the 110 pages of the memory test; granite-docling takes half an hour",
    )
    arguments = parser.parse_args()
    goldens = [arguments.goldens / f"{page}.json" for page in PAGES]
    if not all(path.exists() for path in goldens):
        sys.exit(f"The benchmark's pages are not in {arguments.goldens}. Pass CORPUS=FOLDER.")
    llama_cpp.prepare()
    subprocess.run([HUSHPAGE, "models", "pull"], check=True)
    for weights in (llama_cpp.MODEL, llama_cpp.PROJECTOR):
        weights.read_bytes()  # Into the page cache, where the pull has just put ours.

    targets = Targets()
    for golden in goldens:
        compare_page(golden, golden == goldens[0], targets)
    compare_lengths(arguments.long_reader, targets)
    targets.exit()


if __name__ == "__main__":
    main()
