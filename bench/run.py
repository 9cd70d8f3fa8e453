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
from bench.chart import bar_chart
from bench.process import Run, measure
from bench.targets import BIN, HUSHPAGE, Targets

PAGES = ["2305.03393v1-pg9.p1", "2206.01062_pg3.p1"]
PASSWORD = "1234"
TINY_CHECKPOINT = "tests/data/tiny-granite-docling"


def machine_peaks() -> tuple[float, float]:
    """FLOP/s and bytes/s: the best of five, since noise only ever lowers them."""
    options = ["--benchmark_filter=peak", "--benchmark_repetitions=5", "--benchmark_format=json"]
    runs = json.loads(measure([BIN / "hushpage_bench", *options]).output)["benchmarks"]
    return max(run.get("flops", 0) for run in runs), max(run.get("bytes", 0) for run in runs)


def report_stages(run: Run, peak_flops: float) -> dict[str, tuple[float, float]]:
    """Each stage's seconds, and those that its FP32 arithmetic would take at the peak."""
    events = run.events()
    seconds, counts = {}, {}
    for event, following in itertools.pairwise(events):
        seconds[event["stage"]] = following["seconds"] - event["seconds"]
        counts[event["stage"]] = following["previous_count"]
    steps = events[-1]["previous_steps"] - 1  # The first token comes from the prefill.
    flops = {
        "vision": cost.vision_flops(counts["vision"]),
        "prefill": cost.prefill_flops(counts["prefill"]),
        "decode": cost.decode_flops(counts["prefill"], counts["decode"]),
    }
    stages = {name: (seconds[name], flops[name] / peak_flops) for name in flops}
    for name, (taken, least) in stages.items():
        print(f"    {name:8}{taken:6.2f} s  {least / taken:.0%} of the FP32 peak")
    rest = run.seconds - sum(taken for taken, _ in stages.values())
    print(f"    the rest{rest:6.2f} s; {counts['decode']} tokens in {steps} steps")
    return stages


def words_of(doctags: str) -> list[str]:
    """llama.cpp does not print control tokens, so only the rest can be compared."""
    return re.sub(r"<(?!loc_)[^<>]+>", "", doctags).split()


def compare_page(golden_path: Path, with_transformers: bool, targets: Targets) -> dict[str, float]:
    """We start from the PDF, and the peers from its picture. Gives everyone's seconds."""
    golden = json.loads(golden_path.read_text())
    image = golden_path.parent / golden["image"]
    pdf = golden_path.parent / f"../documents/{golden_path.stem.removesuffix('.p1')}.pdf"
    peak_flops, peak_bytes = machine_peaks()
    print(f"{pdf.name}: {golden['tiles']} tiles, {len(golden['tokens'])} tokens")
    print(f"  machine: {peak_flops / 1e9:.0f} GFLOP/s, {peak_bytes / 1e9:.1f} GB/s")
    command = [HUSHPAGE, "convert", pdf, "--password", PASSWORD, "--raw", "--timings"]
    ours = measure(command)
    print(f"  hushpage {ours.seconds:.1f} s")
    stages = report_stages(ours, peak_flops)
    targets.at_least("vision's share of peak", stages["vision"][1] / stages["vision"][0], 0.8)
    first_tile = next(at for at, line in ours.log if '"vision"' in line)
    targets.at_most("seconds to the first tile", first_tile, 0.5)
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
    targets.at_least("times as fast as llama.cpp's faster setting", fastest / ours.seconds, 2.5)

    fast = measure([*command, "--fast"])
    text = "same" if fast.output == golden["text"] else "other"
    print(f"  hushpage --fast {fast.seconds:.1f} s, {text} text")
    report_stages(fast, peak_flops)
    targets.at_least("times as fast with --fast", fastest / fast.seconds, 5)
    targets.at_most("MB of private memory with --fast", fast.peak_private_mb, 280)
    seconds = {
        "floor: FP32 at the peak": sum(least for _, least in stages.values()),
        "hushpage --fast": fast.seconds,
        "hushpage": ours.seconds,
        "llama.cpp F16": fastest,
    }
    if with_transformers:
        threads = len(os.sched_getaffinity(0))
        reference = [sys.executable, "-m", "tools.reference.idefics3", "--threads", threads]
        peer = measure([*reference, image])
        reading = seconds["transformers FP32"] = json.loads(peer.output)["seconds"]
        print(f"  transformers FP32 {reading:.1f} s without loading, {peer.seconds:.1f} s with")
        targets.at_least("times as fast as transformers", reading / ours.seconds, 3.5)
    return seconds


def compare_one_page_with_five(path: Path, targets: Targets) -> None:
    command = [HUSHPAGE, "convert", path, "--raw", "--pages"]
    whole = measure([*command, "1-5"])
    alone = sum(measure([*command, page]).seconds for page in range(1, 6))
    print(
        f"{path.name}: {whole.seconds:.1f} s and {whole.peak_private_mb:.0f} MB;",
        f"{alone:.1f} s page by page",
    )
    targets.at_most("its time over that of its pages alone", whole.seconds / alone, 1)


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
            command = [HUSHPAGE, "convert", path, "--reader", reader, "--max-tokens", 30, "--raw"]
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
    parser.add_argument("--chart", type=Path, default=Path("build/speed.svg"))
    arguments = parser.parse_args()
    goldens = [arguments.goldens / f"{page}.json" for page in PAGES]
    if not all(path.exists() for path in goldens):
        sys.exit(f"The benchmark's pages are not in {arguments.goldens}. Pass CORPUS=FOLDER.")
    llama_cpp.prepare()
    subprocess.run([HUSHPAGE, "models", "pull"], check=True)
    for options in ([], ["--fast"]):  # The first run of each packs its weights.
        strip = arguments.goldens / "strip.png"
        measure([HUSHPAGE, "convert", strip, "--raw", "--max-tokens", 2, *options], accepted=(6,))
    for weights in (llama_cpp.MODEL, llama_cpp.PROJECTOR):
        weights.read_bytes()  # Into the page cache, where the pull has just put ours.

    targets = Targets()
    seconds = {path.stem: compare_page(path, path == goldens[0], targets) for path in goldens}
    arguments.chart.write_text(bar_chart(seconds))
    compare_one_page_with_five(arguments.goldens / "../documents/multi_page.pdf", targets)
    compare_lengths(arguments.long_reader, targets)
    targets.exit()


if __name__ == "__main__":
    main()
