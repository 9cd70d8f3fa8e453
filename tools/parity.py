"""Runs `hushpage convert --raw` on each golden in a folder, and compares it with the reference.

A golden is NAME.json as tools.reference.idefics3 writes it, with its image beside it.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).parent.parent / "build/release/bin/hushpage"
PARTIAL = 6
LOOP_ALLOWANCE = 100  # Tokens by which the guard may pass the start of a loop.


def start_of_loop(tokens: list[int]) -> int | None:
    """Where the cycle begins in which a capped run ends, if it ends in one."""
    for period in range(1, len(tokens) // 16):
        start = len(tokens) - period
        while start > 0 and tokens[start - 1] == tokens[start - 1 + period]:
            start -= 1
        if len(tokens) - start >= 16 * period:
            return start
    return None


def judge(golden: dict[str, Any], text: str, exit_code: int, tokens: int) -> str | None:
    """What is wrong, or None."""
    expected: str = golden["text"]
    if not expected.startswith(text):
        same = next(i for i, c in enumerate(text) if expected[i : i + 1] != c)
        return f"differs at character {same}"
    loop = start_of_loop(golden["tokens"]) if golden["stop"] != "end" else None
    if loop is not None and not loop < tokens <= loop + LOOP_ALLOWANCE:
        return f"stopped after {tokens} tokens, but the loop starts at {loop}"
    if loop is None and (text != expected or tokens != len(golden["tokens"])):
        return f"stopped after {tokens} of {len(golden['tokens'])} tokens"
    if exit_code != (0 if golden["stop"] == "end" else PARTIAL):
        return f"exit code {exit_code}"
    return None


def check(path: Path, reader: str, threads: int, device: str) -> bool:
    """On one thread, it also runs without drafts."""
    golden = json.loads(path.read_text())
    command = [str(PROGRAM), "convert", str(path.parent / golden["image"]), "--raw", "--timings"]
    command += ["--to", "doctags", "--prompt", golden["instruction"], "--reader", reader]
    command += ["--device", device]
    command += ["--threads", str(threads), *(["--no-draft"] if threads == 1 else [])]
    if golden["stop"] != "end":
        command += ["--max-tokens", str(len(golden["tokens"]))]
    started = time.perf_counter()
    run = subprocess.run(command, capture_output=True, check=False)
    log = run.stderr.decode()
    if run.returncode not in (0, PARTIAL):
        sys.exit(log)
    stages = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    tokens = stages[-1]["previous_count"]
    fault = judge(golden, run.stdout.decode(), run.returncode, tokens)
    verdict = fault or ("identical" if golden["stop"] == "end" else "identical prefix")
    seconds = time.perf_counter() - started
    print(
        f"{path.stem:34} {threads} threads {tokens:5} tokens {seconds:4.0f} s  {verdict}",
        flush=True,
    )
    return fault is None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goldens", type=Path)
    parser.add_argument("--reader", default="granite-docling")
    parser.add_argument("--threads", type=int, nargs="+", default=[2, 1])
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    paths = sorted(arguments.goldens.glob("*.json"))
    if not paths:
        sys.exit(f"There are no goldens in {arguments.goldens}. Pass CORPUS=FOLDER to make.")
    results = [
        check(path, arguments.reader, n, arguments.device)
        for n in arguments.threads
        for path in paths
    ]
    print(f"{sum(results)} passed, {results.count(False)} failed")
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
