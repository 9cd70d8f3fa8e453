"""Runs the built programs."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).parents[2]
BIN = ROOT / os.environ.get("HUSHPAGE_BUILD", "build/release") / "bin"
SITE = BIN.parent / "site"  # Has the Python package.
TINY = ROOT / "tests/data/tiny-granite-docling"
# The tiny checkpoint never ends a page, so one without words to fill it in from gives exit code 6.
QUICK = ("--reader", TINY, "--max-tokens", 5)


def command(*arguments):
    return [str(word) for word in (BIN / "hushpage", *arguments)]


def hushpage(*arguments, code=0, stdin=b"", **options):
    """With no `code`, the result may be whole or partial."""
    run = subprocess.run(
        command(*arguments), input=stdin, capture_output=True, timeout=900, **options
    )
    run.stdout, run.stderr = run.stdout.decode(), run.stderr.decode(errors="replace")
    assert run.returncode in ((0, 6) if code is None else (code,)), run.stderr
    return run


def convert(*arguments, **options):
    return hushpage("convert", *arguments, **options)


def render(path, page=1, dpi=144, password=""):
    """The pixels that a reader gets."""
    arguments = [str(word) for word in (BIN / "hushpage_render", path, page, dpi, password)]
    run = subprocess.run(arguments, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stderr
    return pixels(Image.open(io.BytesIO(run.stdout)))


def pixels(image):
    return np.asarray(image.convert("RGB"))


def distance(a, b):
    """The mean difference of two pictures, out of 255."""
    assert a.shape == b.shape
    return np.abs(a.astype(int) - b.astype(int)).mean()


def noise(width=40, height=30, channels=3, seed=1):
    values = np.random.default_rng(seed).integers(0, 256, (height, width, channels), dtype=np.uint8)
    return Image.fromarray(values)
