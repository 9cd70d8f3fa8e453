"""Every server and mock here is this file's own, on loopback."""

import os
import socket
import time
from contextlib import suppress
from pathlib import Path

import pytest
from support.pages import PROSE, text_pdf
from support.program import TINY, hushpage
from support.server import LETTER, NOTE, chat, serving, wait_until


def test_an_address_beyond_loopback_needs_a_token():
    assert "needs a token" in hushpage("serve", "--host", "0.0.0.0", code=2).stderr
    Path("empty").touch()
    assert "is empty" in hushpage("serve", "--token-file", "empty", code=2).stderr


def test_it_listens_on_loopback_alone_and_shares_no_port(server):
    listening = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    own = [row[1] for row in listening if row[3] == "0A" and row[1].endswith(f":{server.port:04X}")]
    assert own == [f"0100007F:{server.port:04X}"]
    assert "cannot listen" in hushpage("serve", "--port", server.port, code=2).stderr


def test_a_named_model_or_policy_is_checked_at_the_start():
    Path("model").mkdir()
    hushpage("serve", "--port", 0, "--detector", "./model", code=5)
    hushpage("serve", "--port", 0, "--policy", "absent.json", code=2)


def test_the_token_is_needed_for_all_but_the_page():
    with serving(env=os.environ | {"HUSHPAGE_TOKEN": "sesame"}) as server:
        for headers in ({}, {"Authorization": "Bearer sesam"}, {"X-Api-Key": "Sesame"}):
            assert server.get("/version", headers=headers).status_code == 401
            server.upload("/api/page", LETTER, headers=headers, status=401)
        for headers in ({"Authorization": "Bearer sesame"}, {"X-Api-Key": "sesame"}):
            server.upload("/api/page", LETTER, headers=headers)
        for password, status in (("sesame", 200), ("sesam", 401)):
            assert server.get("/version", auth=("any", password)).status_code == status
        for route in ("/", "/health", "/ready", "/livez"):
            assert server.get(route).status_code == 200
        assert "sesame" not in server.log


def test_host_and_origin_are_checked():
    with serving("--allow-host", "docs.test") as server:

        def status(**headers):
            return server.get("/health", headers=headers).status_code

        assert status(Host="localhost:1") == status(Host="[::1]") == status(Host="Docs.test") == 200
        assert status(Host="other.test") == status(Host="localhost.other.test") == 403
        assert (
            status(Origin=server.url) == status(Host="docs.test", Origin="https://docs.test") == 200
        )
        assert status(Origin="http://other.test") == status(Origin="null") == 403
        assert status(Origin="http://127.0.0.1:1") == 403


def test_a_refused_body_is_not_taken_for_a_request(server):
    inner = b"GET /version HTTP/1.1\r\nHost: localhost\r\n\r\n" * 500
    request = server.build_request("POST", "/analyze", content=inner, headers={"Origin": "null"})
    with server.begin(request) as connection:
        replies = connection.makefile("rb").read()
    assert (replies.count(b"HTTP/1.1 "), replies[9:12]) == (1, b"403")


def test_no_url_is_fetched(server):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        url = f"http://127.0.0.1:{mock.getsockname()[1]}/a.png"
        request = chat(NOTE)
        request["messages"][0]["content"][0]["image_url"]["url"] = url
        assert "never fetches" in server.post("/v1/chat/completions", json=request).text
        server.upload("/v1/convert/file/async", LETTER, callbacks=url, status=422)
        sources = {"sources": [{"kind": "http", "url": url}]}
        assert server.post("/v1/convert/source", json=sources).status_code == 422
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()


def test_no_path_is_opened(rules_server, tmp_path):
    (policy := tmp_path / "policy.json").write_text("{}")
    named = {"policy": policy, "reader": TINY, "detector": TINY, "vault": "v", "findings": policy}
    others = {"lang": "../eng", "ocr_lang": "../eng", "vlm_model": TINY, "report": "r", "o": "."}
    for name, path in (named | {"output": "."} | others).items():
        rules_server.upload("/api/redact", NOTE, status=400, **{name: str(path)})
    reply = rules_server.post("/api/redact", files={"files": (str(NOTE), b"Only this.")})
    (result,) = reply.json()["files"][0]["results"]
    assert result == {"name": "note.redacted.txt", "base64": "T25seSB0aGlzLg=="}
    assert rules_server.get("/%2e%2e/README.md").status_code == 404


def test_no_content_is_logged_or_left(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    with serving("--detector", "none", env=os.environ | {"TMPDIR": str(scratch)}) as server:
        server.upload("/api/redact", text_pdf("Velt.pdf", ["Ask Mr. Velt."]))
        server.upload("/api/redact?Velt=Velt", "Velt.pdf", status=400)
        server.post("/analyze", content='{"text": Velt')
        server.get("/Velt")
        server.get("/v1/result/Velt")
        assert "POST /api/redact: 200" in server.log
        assert "Velt" not in server.log
    assert list(scratch.iterdir()) == []


def test_an_oversized_body_is_refused():
    with serving("--max-body", 1, "--detector", "none") as server:
        assert server.post("/analyze", content=b" " * 20_000_000).status_code == 413
        chunks = (b" " * 100_000 for _ in range(30))
        assert server.post("/analyze", content=chunks).status_code == 413
        assert server.post("/analyze", json={"text": " " * 900_000}).json() == []


def long_job(server, route):
    content = text_pdf("long.pdf", *[PROSE] * 2000).read_bytes()
    return server.build_request("POST", route, files={"files": ("long.pdf", content)})


@pytest.mark.parametrize("route", ["/api/convert", "/v1/convert/file"])
def test_a_full_queue_refuses_and_a_dropped_client_frees_it(route):
    with serving("--reader", TINY, "--detector", "none", "--workers", 1, "--queue", 1) as server:
        request = long_job(server, route)

        def ask():
            return server.post("/api/scan", files={"files": ("a.txt", b"a")}, params={"wrong": 1})

        # One too many. Asking until the queue is full could take a place from one of these.
        with server.begin(request), server.begin(request), server.begin(request):
            wait_until(lambda: f"{route}: 429" in server.log)
            assert ask().headers["Retry-After"] == "2"
            assert server.post("/analyze", json={"text": "a"}).status_code == 200
        wait_until(lambda: server.log.count(f"{route}: cancelled") == 2)
        assert ask().status_code == 400


@pytest.mark.parametrize("trickles", [False, True])
def test_an_upload_that_stalls_loses_its_place(trickles):
    with serving("--reader", "text", "--workers", 1, "--queue", 0) as server:
        request = server.build_request("POST", "/api/convert", files={"files": LETTER.read_bytes()})
        with server.begin(request, 0.1) as first, server.begin(request, 0.1) as second:

            def has_lost_place():
                time.sleep(0.3)
                # Either may have got the place, and the server may hang up on the other.
                for upload in (first, second):
                    with suppress(ConnectionError):
                        upload.sendall(b" " * trickles)
                return "/api/convert: 408" in server.log

            wait_until(has_lost_place)
            assert server.log.count("/api/convert: 429") == 1
            server.upload("/api/convert", LETTER)


@pytest.mark.parametrize(
    "disposition",
    [
        "form-data; name=files; filename=a.txt",
        'Form-Data;filename="C:\\in; \\"out\\"\\a.txt";  NAME="files"',
        "form-data; name=files; filename*=UTF-8''a.txt",
    ],
)
def test_a_form_may_be_spelt_in_any_way(rules_server, disposition):
    body = f"--x\r\ncontent-disposition: {disposition}\r\n\r\nHello\r\n--x--"
    headers = {"Content-Type": 'Multipart/Form-Data; boundary="x"; charset=utf-8'}
    answer = rules_server.post("/api/convert", content=body, headers=headers).json()
    assert (answer["file"], answer["md"]) == ("a.txt", "Hello")


def test_stopping_cancels_the_work():
    with serving("--reader", TINY) as server:
        task = server.send(long_job(server, "/v1/convert/file/async")).json()["task_id"]
        assert server.get(f"/v1/status/poll/{task}?wait=0.5").json()["task_status"] == "started"
        assert server.get(f"/v1/result/{task}").json()["detail"].startswith("Task result not found")
        request = long_job(server, "/api/convert")
        with server.begin(request), server.begin(request, 0.5) as stalled:
            time.sleep(0.5)
            server.process.terminate()
            time.sleep(1)  # It goes on stopping while a request is being read.
            stalled.close()
            assert server.process.wait(120) == 0


def test_each_model_is_mapped_once(server):
    page = text_pdf("a.pdf", PROSE)
    for route in ("convert", "ocr", "scan"):
        server.upload(f"/api/{route}", page, reader="model", max_tokens=2)
    server.upload("/api/scan", page, policy="hipaa")
    assert server.post("/api/extract?labels=a", content="Text.").is_success
    maps = Path(f"/proc/{server.process.pid}/maps").read_text().splitlines()
    weights = [line.split("/")[-2] for line in maps if line.endswith(".safetensors")]
    assert sorted(weights) == ["tiny-gliner2", "tiny-granite-docling"]


def test_the_start_names_the_models_that_are_missing(monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", "empty")
    Path("policy.json").write_text('{"labels": ["diagnosis"]}')
    with serving("--reader", "text", "--policy", "policy.json") as server:
        assert "hushpage models pull hushpage-pii" in server.log
        assert "granite-docling" not in server.log
