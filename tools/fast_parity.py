"""What --fast changes of the goldens' tokens, when it is fed the reference's."""

import argparse
import json
import subprocess
from pathlib import Path

from bench.targets import BIN, Targets


def count_changes(precision: str, for_each: list[Path]) -> tuple[float, int]:
    """The percent of text tokens changed, and the farthest that the edge of a box moved."""
    print(f"With {precision} precision")
    command = [
        str(word) for word in (BIN / "hushpage_predict", "granite-docling", precision, *for_each)
    ]
    run = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    text_tokens = changed = moved = farthest = 0
    for path, line in zip(for_each, run.stdout.splitlines(), strict=True):
        result, margins = json.loads(line), json.loads(path.read_text())["margins"]
        pieces = result["pieces"]
        # A box's other tokens are fixed, and counting them would flatter the share.
        edges = {
            i for i in range(len(pieces)) if "".join(pieces[max(i - 4, 0) : i]).endswith("<loc_")
        }
        text_tokens += len(pieces) - 4 * len(edges)
        for place, ours in result["changes"].items():
            index = int(place)
            print(
                f"{path.stem}, token {index}: {pieces[index]!r} to {ours!r}", f"({margins[index]})"
            )
            if index in edges and ours.isdigit():
                moved += 1
                farthest = max(farthest, abs(int(ours) - int(pieces[index])))
            else:
                changed += 1
    print(f"{changed} of {text_tokens} text tokens changed, and {moved} edges of boxes moved")
    return 100 * changed / text_tokens, farthest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goldens", type=Path)
    goldens = sorted(parser.parse_args().goldens.glob("*.json"))
    targets = Targets()
    changed, farthest = count_changes("coarse", goldens)
    targets.at_most("percent of text tokens changed", changed, 0.1)
    targets.at_most("units that a box moved", farthest, 2)
    # Formulas and code are read with this precision.
    changed, farthest = count_changes("fine", goldens)
    targets.at_most("percent of text tokens changed", changed, 0)
    targets.at_most("units that a box moved", farthest, 2)
    targets.exit()


if __name__ == "__main__":
    main()
