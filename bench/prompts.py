"""/analyze under many clients, beside Presidio's analyzer with bert-base-NER, against targets."""

import argparse
import http.client
import json
import multiprocessing
import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import hushpage

from bench.detector import TIMED_SETS, texts_of
from bench.presidio import load_analyzer
from bench.targets import HUSHPAGE, Targets

CLIENTS, WORDS, PROMPTS, ROUNDS = 16, 200, 96, 3


def prompts_of(corpus: Path) -> list[str]:
    texts = [text for name in TIMED_SETS for text in texts_of(corpus / f"pii/real/{name}.json")]
    words = re.findall(r"\S+\s*", "\n".join(texts))
    prompts = ["".join(words[at : at + WORDS]) for at in range(0, len(words) - WORDS, WORDS)]
    return [prompts[i * len(prompts) // PROMPTS] for i in range(PROMPTS)]


class Queueing(HTTPServer):
    request_queue_size = 2 * CLIENTS


def presidio_worker(server: Queueing) -> None:
    import tldextract
    import torch

    # Presidio's rule for e-mail addresses would fetch a list of domains.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
    torch.set_num_threads(1)
    analyzer = load_analyzer()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            found = analyzer.analyze(request["text"], request["language"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps([one.to_dict() for one in found], default=float).encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    server.RequestHandlerClass = Handler
    while True:
        server.handle_request()


@contextmanager
def presidio() -> Iterator[int]:
    """As gunicorn runs it at its best: a worker of one thread for each core, on one socket."""
    with Queueing(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        context = multiprocessing.get_context("fork")
        workers = [
            context.Process(target=presidio_worker, args=(server,), daemon=True)
            for _ in os.sched_getaffinity(0)
        ]
        for worker in workers:
            worker.start()
        yield server.server_port
        for worker in workers:
            worker.kill()


@contextmanager
def ours(*options: str) -> Iterator[int]:
    words = [str(HUSHPAGE), "serve", "--port", "0", "--detector", "hushpage-pii", "-q", *options]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield int(
                next(line for line in process.stderr or [] if "listening" in line).split(":")[-1]
            )
        finally:
            process.terminate()


def requests_a_second(port: int, prompts: list[str]) -> float:
    def ask(prompt: str) -> int:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request(
            "POST", "/analyze", json.dumps({"text": prompt, "language": "en"}).encode()
        )
        reply = connection.getresponse()
        assert reply.status == 200
        return len(json.loads(reply.read()))

    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        assert sum(pool.map(ask, prompts)) > len(prompts)
    return len(prompts) / (time.perf_counter() - start)


def compare_servers(prompts: list[str], targets: Targets) -> None:
    with presidio() as their_port, ours() as exact_port, ours("--fast") as fast_port:
        ports = (exact_port, fast_port, their_port)
        for port in ports:
            requests_a_second(port, prompts[: 2 * CLIENTS])
        rounds = [[requests_a_second(port, prompts) for port in ports] for _ in range(ROUNDS)]
    for rates in rounds:
        print("Requests a second: {:.2f}, with --fast {:.2f}, Presidio {:.2f}".format(*rates))
    ratio = statistics.median(exact / theirs for exact, _, theirs in rounds)
    targets.at_least(f"times Presidio's, with {CLIENTS} clients", ratio, 4)


def measure_conversation(prompts: list[str], targets: Targets) -> None:
    chat, messages, times = hushpage.Conversation(), [], []
    for prompt in prompts[:40]:
        messages.append({"role": "user", "content": prompt})
        start = time.perf_counter()
        chat.mask(messages)
        times.append(time.perf_counter() - start)
    early, late = statistics.median(times[1:6]), statistics.median(times[-5:])
    print(
        f"Masking a chat: {1000 * early:.0f} ms an early turn, {1000 * late:.0f} ms near the 40th"
    )
    targets.at_most("times as long", late / early, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    prompts = prompts_of(parser.parse_args().corpus)
    targets = Targets()
    compare_servers(prompts, targets)
    measure_conversation(prompts, targets)
    targets.exit()


if __name__ == "__main__":
    main()
