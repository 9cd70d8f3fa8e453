"""Checks a GPU and times it beside transformers, in minutes and with no network.

It needs the tests' build, PyTorch and transformers. Fails if a check or a target is missed.
"""

import argparse
import bisect
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from PIL import Image, ImageDraw, ImageFont

from bench.process import measure
from bench.targets import BIN, HUSHPAGE, Targets
from tools.reference import granite_stand_in, qwen3_5_stand_in
from tools.reference.idefics3 import GRANITE_DOCLING, PAGE_INSTRUCTION, Reference
from tools.reference.texts import prose

TESTS = Path("tests/ops/ggml/filter.txt").read_text().strip()
NEAR_TIE = 1e-3
RUNS = 3


def passes(command: list[object]) -> bool:
    environment = os.environ | {"HUSHPAGE_TEST_DEVICE": "gpu"}
    run = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, env=environment
    )
    if run.returncode != 0:
        print(run.stdout, run.stderr)
    return run.returncode == 0


def granite_docling(scratch: Path) -> Path:
    if isinstance(weights := try_to_load_from_cache(GRANITE_DOCLING, "chat_template.jinja"), str):
        print("With the real granite-docling")
        return Path(weights).parent
    print("With a seeded stand-in, since transformers has not fetched granite-docling here")
    granite_stand_in.write_checkpoint(scratch / "granite-docling")
    return scratch / "granite-docling"


def draw_page(path: Path) -> None:
    """US Letter at 144 dpi, which makes 17 tiles."""
    page = Image.new("RGB", (1224, 1584), "white")
    words = prose(900).split()
    lines = [" ".join(words[first : first + 15]) for first in range(0, len(words), 15)]
    ImageDraw.Draw(page).multiline_text(
        (100, 90), "\n".join(lines), "black", ImageFont.load_default(19)
    )
    page.save(path)


def read(page: Path, model: Path, tokens: int, *options: str) -> tuple[str, float]:
    """The text, and the median seconds from the first tile to the last token."""
    command = [HUSHPAGE, "convert", page, "--reader", model, "--device", "gpu", "--raw", *options]
    # A draft would come from OCR, whose time is the CPU's.
    command += ["--timings", "--max-tokens", tokens, "--no-draft"]
    readings = []
    for _ in range(RUNS):
        run = measure(command, accepted=(0, 6))
        stages = run.stage_seconds()
        readings.append(stages["vision"] + stages["prefill"] + stages["decode"])
    print(
        f"  hushpage {' '.join(options):6} {statistics.median(readings):5.2f} s.",
        f"The last run: tower {stages['vision']:.2f}, prefill {stages['prefill']:.2f},",
        f"{run.events()[-1]['previous_count']} tokens in {stages['decode']:.2f},",
        f"whole process {run.seconds:.2f}",
    )
    return run.output, statistics.median(readings)


def read_with_peer(peer: Reference, page: Path, tokens: int) -> dict[str, Any]:
    peer.read(page, PAGE_INSTRUCTION, 2)  # Its first call sets the device up.
    golden = peer.read(page, PAGE_INSTRUCTION, tokens)
    count = len(golden["tokens"])
    print(f"  transformers {peer.model.dtype} {golden['seconds']:5.2f} s, {count} tokens")
    return golden


def agreed_tokens(peer: Reference, tokens: list[int], text: str) -> int:
    def differs(count: int) -> bool:
        start = peer.processor.tokenizer.decode(tokens[:count], clean_up_tokenization_spaces=False)
        return not text.startswith(start.rstrip("\ufffd"))  # A token can end inside a character.

    return bisect.bisect_left(range(1, len(tokens) + 1), True, key=differs)


def compare_page(model: Path, page: Path, tokens: int, device: str, targets: Targets) -> None:
    exact_text, exact = read(page, model, tokens)
    _, fast = read(page, model, tokens, "--fast")
    peer = Reference(str(model), device)
    golden = read_with_peer(peer, page, tokens)
    rounded_peer = Reference(str(model), device, torch.bfloat16)
    rounded = read_with_peer(rounded_peer, page, tokens)

    expected = golden["tokens"]
    agreed = agreed_tokens(peer, expected, exact_text)
    targets.note(
        f"the reference's tokens, up to a near tie: {agreed} of {len(expected)}",
        agreed == len(expected) or golden["margins"][agreed] < NEAR_TIE,
    )
    # One changed token changes all that follow, so both are fed the reference's.
    page.with_suffix(".json").write_text(json.dumps(golden))
    predicted = measure([BIN / "hushpage_predict", model, "gpu", page.with_suffix(".json")])
    theirs = rounded_peer.predict(page, PAGE_INSTRUCTION, expected)
    targets.at_most(
        "tokens that --fast changes, against transformers in BF16",
        len(json.loads(predicted.output)["changes"]),
        sum(a != b for a, b in zip(theirs, expected, strict=True)),
    )
    targets.at_least("times as fast as transformers in FP32", golden["seconds"] / exact, 5)
    targets.at_least("times as fast as in BF16, with --fast", rounded["seconds"] / fast, 5)
    targets.at_most("seconds, if this is an H100", exact, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=1000)
    parser.add_argument("--torch-device", default="cuda", help="such as mps, beside Metal")
    arguments = parser.parse_args()
    print(measure([HUSHPAGE, "info"]).output, end="")
    print(f"PyTorch {torch.__version__}, transformers {transformers.__version__}")
    transformers.utils.logging.disable_progress_bar()

    targets = Targets()
    targets.note(
        "the tests of operations and of tiny checkpoints",
        passes([BIN / "hushpage_tests", "--gtest_brief=1", f"--gtest_filter={TESTS}"]),
    )
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["HF_HUB_OFFLINE"] = "1"
        model = granite_docling(scratch)
        qwen3_5_stand_in.write_checkpoint(scratch / "qwen3.5", "full")
        for checkpoint in (model, scratch / "qwen3.5"):
            verify = [HUSHPAGE, "models", "verify", "--device", "gpu", checkpoint]
            targets.note(f"models verify {checkpoint}", passes(verify))
        draw_page(scratch / "page.png")
        compare_page(model, scratch / "page.png", arguments.tokens, arguments.torch_device, targets)
    targets.exit()


if __name__ == "__main__":
    main()
