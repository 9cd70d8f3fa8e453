"""`ocr` on real scans: PP-OCR beside rapidocr, and Tesseract beside its own program."""

import argparse
import itertools
import os
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from rapidocr import RapidOCR

from bench.targets import Targets
from tools.judges import run
from tools.scan_accuracy import SETS, images_of, read

ROUNDS = 3


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def medians(clock: Callable[[], float], *ways: Callable[[], object]) -> list[float]:
    """The ways take turns."""
    rounds = []
    for _ in range(ROUNDS):
        times = [clock()]
        for way in ways:
            way()
            times.append(clock())
        rounds.append([end - start for start, end in itertools.pairwise(times)])
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


def compare_with_rapidocr(images: list[Path], ppocr: Path, targets: Targets) -> None:
    threads = len(os.sched_getaffinity(0))
    peer = RapidOCR(
        params={
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        }
    )
    ours, theirs = medians(
        time.perf_counter,
        lambda: read(images, "ocr", "--ocr", ppocr, "--threads", threads),
        lambda: [peer(image) for image in images],
    )
    print(f"Seconds a page: ours {ours / len(images):.2f}, rapidocr {theirs / len(images):.2f}")
    targets.at_least("times as fast", theirs / ours, 1.5)


def compare_with_tesseract(images: list[Path], targets: Targets) -> None:
    os.environ["OMP_THREAD_LIMIT"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        enlarged = [Path(folder) / f"{path.stem}.png" for path in images]
        for path, copy in zip(images, enlarged, strict=True):
            image = Image.open(path)
            image.resize((3 * image.width, 3 * image.height), Image.Resampling.BICUBIC).save(copy)
        ours, theirs = medians(
            cpu_of_children,
            lambda: read(
                images, "convert", "--reader", "text", "--to", "text", "--ocr", "tesseract"
            ),
            lambda: [run("tesseract", path, "-") for path in enlarged],
        )
    print(
        f"CPU seconds a page: ours {ours / len(images):.2f}, Tesseract {theirs / len(images):.2f}"
    )
    targets.at_most("times Tesseract's", ours / theirs, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("ppocr", type=Path, help="a folder with PP-OCR's two checkpoints")
    arguments = parser.parse_args()
    images = [image for kind in SETS for image in images_of(arguments.corpus, kind)]
    targets = Targets()
    compare_with_rapidocr(images, arguments.ppocr, targets)
    compare_with_tesseract(images, targets)
    targets.exit()


if __name__ == "__main__":
    main()
