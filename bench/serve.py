"""What Python and HTTP add to a short `extract`, and the server under load, against targets."""

import argparse
import http.client
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hushpage
from support.load import make_cases, run_clients
from support.program import TINY
from support.server import serving

from bench.process import private_mb
from bench.targets import BIN, Targets

DETECTOR = "dslim/bert-base-NER"
TEXT = "Write to Nuria Velt in Leeds."
CALLS = 300


def timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def over_http(port: int) -> Callable[[], None]:
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def call() -> None:
        connection.request("POST", "/api/extract", TEXT.encode())
        assert b"Nuria Velt" in connection.getresponse().read()

    return call


def measure_overheads(targets: Targets) -> None:
    command = [str(BIN / "hushpage_extract_timer"), DETECTOR]
    with (
        serving("--detector", DETECTOR, "-q") as server,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as timer,
    ):

        def in_library() -> float:
            assert timer.stdin and timer.stdout
            print("", TEXT, sep="\n", file=timer.stdin, flush=True)
            return float(timer.stdout.readline().split()[0])

        kept = over_http(server.port)
        ways: dict[str, Callable[[], float]] = {
            "the library": in_library,
            "Python": lambda: timed(lambda: hushpage.extract(text=TEXT, detector=DETECTOR)),
            "HTTP": lambda: timed(kept),
            "HTTP on a new connection": lambda: timed(over_http(server.port)),
        }
        times: dict[str, list[float]] = {name: [] for name in ways}
        for name, way in list(ways.items()) * CALLS:
            time.sleep(0.01)  # The last one's threads stop spinning.
            times[name].append(1000 * way())
        base = statistics.median(times.pop("the library"))
        print(f"a short extract in the library: {base:.1f} ms, median of {CALLS}")
        for name, calls in times.items():
            targets.at_most(f"ms added by {name}", statistics.median(calls) - base, 5)

        def client(_: int) -> None:
            call = over_http(server.port)
            for _ in range(20):
                call()

        with ThreadPoolExecutor(16) as pool:
            seconds = timed(lambda: list(pool.map(client, range(16))))
        print(f"16 clients at once: {1000 * seconds / (16 * 20):.1f} ms a request")


def measure_growth(targets: Targets) -> None:
    def spans(count: int) -> dict[str, object]:
        names = [f"TYPE_{i}" for i in range(count)]
        return {
            "text": " " * 20 * count,
            "anonymizers": {name: {"type": "redact"} for name in names},
            "analyzer_results": [
                {"entity_type": names[i // 2], "start": 2 * i, "end": 2 * i + 1, "score": 1}
                for i in range(count)
            ],
        }

    with serving("--detector", "none", "-q") as server:

        def anonymize(count: int) -> float:
            body = json.dumps(spans(count))
            return timed(lambda: server.post("/anonymize", content=body).raise_for_status())

        few, many = (min(anonymize(count) for _ in range(3)) for count in (10_000, 100_000))
    # Sorting and caches make it more than 10. A square would make it 100.
    targets.at_most("times as long for ten times the spans and operators", many / few, 20)


def measure_load(reader: str, seconds: int, targets: Targets) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cases = make_cases(Path(folder), reader, DETECTOR, "PER", 12)
    with serving("--reader", reader, "--detector", DETECTOR, "--keep-results", 5) as server:
        samples = []
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(run_clients, server, cases, 16, seconds)
            for _ in range(4 * seconds):
                time.sleep(0.25)
                samples.append(private_mb(server.process.pid))
        time.sleep(8)
        idle = private_mb(server.process.pid)
    counts = running.result()
    means = [statistics.mean(samples[i * seconds : (i + 1) * seconds]) for i in range(4)]
    print(f"16 clients for {seconds} s: {dict(counts)}")
    print("mean private MB by quarter:", *map(round, means), f"; then idle: {idle:.0f}")
    targets.at_most("answers that are not the command line's", counts["wrong"], 0)
    targets.at_most("the last quarter's memory over the second's", means[3] / means[1], 1.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reader", default=str(TINY), help="by default tiny, for many requests")
    parser.add_argument("--seconds", type=int, default=120)
    arguments = parser.parse_args()
    targets = Targets()
    measure_overheads(targets)
    measure_growth(targets)
    measure_load(arguments.reader, arguments.seconds, targets)
    targets.exit()


if __name__ == "__main__":
    main()
