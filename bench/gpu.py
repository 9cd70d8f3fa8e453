"""A 17-tile page with 1,000 tokens on a GPU, beside transformers. Fails if a target is missed."""

import argparse
import json
from pathlib import Path

from bench.process import measure
from bench.targets import HUSHPAGE, Targets
from tools.reference.idefics3 import GRANITE_DOCLING, PAGE_INSTRUCTION, Reference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goldens", type=Path)
    parser.add_argument("--page", default="2206.01062_pg3.p1")
    parser.add_argument("--tokens", type=int, default=1000)
    parser.add_argument("--torch-device", default="cuda", help="such as mps, beside Metal")
    arguments = parser.parse_args()
    golden = json.loads((arguments.goldens / f"{arguments.page}.json").read_text())
    image = arguments.goldens / golden["image"]
    print(measure([HUSHPAGE, "info"]).output, end="")

    command = [HUSHPAGE, "convert", image, "--device", "gpu", "--raw", "--timings"]
    command += ["--max-tokens", str(arguments.tokens)]
    ours = measure(command, accepted=(0, 6))
    events = [json.loads(line) for _, line in ours.log if line.startswith("{")]
    first_tile = next(event for event in events if event["stage"] == "vision")
    reading = events[-1]["seconds"] - first_tile["seconds"]
    tokens = events[-1]["previous_count"]
    print(f"{golden['tiles']} tiles, {tokens} tokens")
    print(f"  hushpage {reading:.2f} s without loading, {ours.seconds:.2f} s with")

    reference = Reference(GRANITE_DOCLING, arguments.torch_device)
    reference.read(image, PAGE_INSTRUCTION, 2)  # Its first call sets the device up.
    peer = reference.read(image, PAGE_INSTRUCTION, arguments.tokens)
    print(f"  transformers FP32 on {arguments.torch_device} {peer['seconds']:.2f} s")

    targets = Targets()
    is_whole = tokens == min(arguments.tokens, len(golden["tokens"]))
    targets.note("the reference's text", is_whole and golden["text"].startswith(ours.output))
    targets.at_least("times as fast as transformers", peer["seconds"] / reading, 5)
    targets.at_most("seconds, if this is an H100", reading, 3)
    targets.exit()


if __name__ == "__main__":
    main()
