"""What test_ray.py runs within a network namespace. It prints what happened, as JSON."""

import json
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import ray
from hushpage.ray import convert_folder, redact_folder


def workers():
    parents = {}
    for child in psutil.Process().children(True):
        with suppress(psutil.NoSuchProcess):  # Some live for a moment only.
            if "_Worker" in " ".join(child.cmdline()):
                parents[child] = child.parent()
    # A process that a worker starts bears the worker's name until its own program is loaded.
    return [child for child, parent in parents.items() if parent not in parents]


def kill_one_midway(report):
    while len(list(Path("released").glob("*"))) < 2:
        time.sleep(0.01)
    report["workers"] = len(running := workers())
    report["done_at_kill"] = len(list(Path("released").glob("*")))
    running[0].send_signal(signal.SIGKILL)


def die_on_long_files(stage, done, total):
    if stage == "page_done" and total == 3:
        os.kill(os.getpid(), signal.SIGKILL)


def verdicts(outcomes):
    return {
        "/".join(outcome.file.relative_to(Path.cwd()).parts[1:]): outcome.verdict
        for outcome in outcomes
    }


def main():
    report = {"interfaces": [name for _, name in socket.if_nameindex()]}
    ray.init(
        num_cpus=2, include_dashboard=False, object_store_memory=200_000_000, log_to_driver=False
    )
    options = {
        "detector": "none",
        "passphrase": "a passphrase",
        "to": ["pdf", "text"],
        "workers": 2,
    }
    threading.Thread(target=kill_one_midway, args=(report,), daemon=True).start()
    report["first"] = verdicts(redact_folder("in", "released", **options))
    report["lost"] = Path("released/short.redacted.txt").read_text()
    Path("released/short.redacted.txt").unlink()
    report["second"] = verdicts(redact_folder("in", "released", **options))
    converted = convert_folder("odd", "text", reader="text", on_progress=die_on_long_files)
    report["converted"] = verdicts(converted)
    exec(sys.argv[1])
    Path("report.json").write_text(json.dumps(report))


if __name__ == "__main__":
    main()
