"""Runs `hushpage serve` on a free port of loopback."""

import base64
import re
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from support.program import ROOT, TINY, command
from support.text import TINY_GLINER2

LETTER = ROOT / "samples/letter.pdf"
NOTE = ROOT / "samples/note.txt"
TINY_MODELS = ("--reader", TINY, "--detector", TINY_GLINER2)


def wait_until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.02)
    return value


class Server(httpx.Client):
    def __init__(self, process, log_file):
        self.process, self.log_file = process, log_file
        wait_until(lambda: "listening" in self.log or process.poll() is not None, 300)
        assert process.poll() is None, self.log
        self.port = int(re.search(r"listening on .*:(\d+)\n", self.log)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(base_url=self.url, timeout=600, trust_env=False)

    @property
    def log(self):
        return self.log_file.read_text()

    def upload(self, route, *paths, status=200, headers=None, **fields):
        files = [("files", (Path(path).name, Path(path).read_bytes())) for path in paths]
        reply = self.post(route, files=files, data=fields, headers=headers)
        assert status in (None, reply.status_code), reply.text
        return reply

    def begin(self, request, share=1.0):
        """Sends a request, or the start of it, on a socket that the caller closes."""
        head = f"{request.method} {request.url.raw_path.decode()} HTTP/1.1\r\n"
        head += "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        body = request.read()
        connection = socket.create_connection(("127.0.0.1", self.port))
        connection.sendall(f"{head}\r\n".encode() + body[: int(share * len(body))])
        return connection


@contextmanager
def serving(*options, env=None):
    with tempfile.TemporaryDirectory() as folder:
        log_file = Path(folder) / "log"
        with log_file.open("w") as log:
            process = subprocess.Popen(command("serve", "--port", 0, *options), stderr=log, env=env)
        try:
            with Server(process, log_file) as server:
                yield server
            process.terminate()
            assert process.wait(120) == 0
        except BaseException:
            print(log_file.read_text()[-8000:])  # Such as a sanitizer's report.
            raise
        finally:
            process.kill()


def chat(path, prompt="Convert this page to docling.", **more):
    url = "data:image/png;base64," + base64.b64encode(Path(path).read_bytes()).decode()
    content = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": prompt}]
    return {"model": "granite-docling", "messages": [{"role": "user", "content": content}], **more}
