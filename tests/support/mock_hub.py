"""A Hugging Face hub on loopback, with the faults of a real one."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c" * 40


def etag_of(name, content):
    if name.endswith(".safetensors"):
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


class MockHub(ThreadingHTTPServer):
    """Serves one folder as every repository. Weights are a redirect to another host name."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.serve_folder(folder)
        self.folders = {}  # By a repository's name: what is served from its first request on.
        self.token = None
        self.cut_after = None  # Bytes of the weights after which each connection drops.
        self.honours_ranges = True
        self.commit = COMMIT
        self.refusals = []  # (method, status, headers): each answers one request of that method.
        self.storage_status = {}  # By method, where the storage refuses it.
        self.release_weights = threading.Event()
        self.release_weights.set()
        self.requests = []  # (method, path, Range, Authorization)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def serve_folder(self, folder):
        paths = (path for path in folder.rglob("*") if path.is_file())
        self.files = {str(path.relative_to(folder)): path.read_bytes() for path in paths}
        self.etags = {name: etag_of(name, content) for name, content in self.files.items()}

    def weight_requests(self):
        return [r for r in self.requests if r[0] == "GET" and r[1].startswith("/storage")]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, headers=None, body=b"", sent=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:sent])

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub = self.server
        hub.requests.append(
            (self.command, self.path, self.headers["Range"], self.headers["Authorization"])
        )
        if folder := hub.folders.get(self.path.split("/")[2]):
            hub.serve_folder(folder)
        revision, name = self.path.split("/resolve")[-1].split("/", 2)[1:]
        if hub.refusals and hub.refusals[0][0] == self.command:
            return self.answer(*hub.refusals.pop(0)[1:])
        if revision == "storage" and self.command in hub.storage_status:
            return self.answer(hub.storage_status[self.command])
        if revision == "storage":
            return self.send_weights(hub.files[name])
        if self.headers["Authorization"] != (hub.token and f"Bearer {hub.token}"):
            return self.answer(401, {"X-Error-Message": "Invalid credentials"})
        if revision not in ("main", hub.commit):
            return self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        if name not in hub.files:
            return self.answer(404, {"X-Error-Code": "EntryNotFound"}, b"Entry not found")
        content, etag = hub.files[name], f'"{hub.etags[name]}"'
        if not name.endswith(".safetensors"):
            return self.answer(200, {"X-Repo-Commit": hub.commit, "ETag": etag}, content)
        link = {"X-Repo-Commit": hub.commit, "X-Linked-Etag": etag, "X-Linked-Size": len(content)}
        return self.answer(
            302, {**link, "Location": f"http://localhost:{hub.server_port}/storage/{name}"}
        )

    def send_weights(self, content):
        hub = self.server
        if self.command == "GET":
            hub.release_weights.wait(60)
        if not (self.headers["Range"] and hub.honours_ranges):
            return self.answer(200, {"ETag": '"opaque"'}, content, hub.cut_after)
        first = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        extent = {"Content-Range": f"bytes {first}-{len(content) - 1}/{len(content)}"}
        return self.answer(206, extent, content[first:], hub.cut_after)
