"""Many clients at once. Each answer is compared with the command line's."""

import base64
import json
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from support.pages import PROSE, scanned, text_pdf
from support.program import hushpage
from support.server import LETTER, NOTE, chat

TEXTS = ["Write to Nuria Velt at a@example.com.", "Ilan Morvay lives in Leeds.", "Nothing here."]


def upload(route, path, **fields):
    return {"url": route, "files": {"files": (path.name, path.read_bytes())}, "data": fields}


def outermost(findings):
    """/analyze also lists the values that lie within one of another type."""
    spans = {(one["start"], one["end"]) for one in findings}
    return {
        (start, end)
        for start, end in spans
        if sum(first <= start and end <= last for first, last in spans) == 1
    }


def make_cases(folder, reader, detector, label, tokens):
    """Each is a request, its status, what to take from its reply, and what that must be."""
    model, finder = ("--reader", reader, "--max-tokens", tokens), ("--detector", detector)
    page = text_pdf(folder / "page.pdf", [*PROSE, "Ask Mr. Velt, on +44 20 7946 0123."])
    (broken := folder / "broken.pdf").write_bytes(b"%PDF-1.7\n" + bytes(range(256)) * 9)
    cases = []

    def add(request, take, expected, status=200):
        cases.append((request, status, take, expected))

    for index, line in enumerate(PROSE):
        image = folder / f"line{index}.png"
        scanned([line]).crop((60, 90, 1100, 170)).save(image)
        raw = hushpage("convert", image, "--raw", *model, code=None).stdout
        request = {"url": "/v1/chat/completions", "json": chat(image, max_tokens=tokens)}
        add(request, lambda reply: reply["choices"][0]["message"]["content"], raw)
    for text in TEXTS:
        given = {"stdin": text.encode()}
        entities = json.loads(hushpage("extract", "-", *finder, "--labels", label, **given).stdout)
        add({"url": f"/api/extract?labels={label}", "content": text}, dict, entities)
        shown = ("--operator", "location=placeholder,date=placeholder,url=placeholder")
        found = json.loads(hushpage("scan", "-", *finder, *shown, **given).stdout)["findings"]
        add({"url": "/analyze", "json": {"text": text}}, outermost, outermost(found))
    for path in (page, NOTE):
        hushpage("redact", path, *finder, "-o", folder)
        add(
            upload("/api/redact", path),
            lambda reply: base64.b64decode(reply["files"][0]["results"][0]["base64"]),
            (folder / f"{path.stem}.redacted{path.suffix}").read_bytes(),
        )
    markdown = hushpage("convert", LETTER, "--reader", "text").stdout
    add(upload("/api/convert", LETTER, reader="text"), lambda reply: reply["md"], markdown)
    checked = hushpage("convert", page, *model, code=None).stdout
    add(upload("/api/convert", page, max_tokens=tokens), lambda reply: reply["md"], checked)
    text = hushpage("ocr", folder / "line0.png").stdout
    add(upload("/api/ocr", folder / "line0.png"), lambda reply: reply["text"], text)
    add(upload("/api/redact", broken), lambda reply: reply["code"], 3, 422)
    add(upload("/v1/convert/file", broken), lambda reply: reply["code"], 3, 422)
    add(upload("/v1/convert/file/async", broken), lambda reply: reply["task_status"], "pending")
    add({"url": "/analyze", "content": "{"}, list, ["error"], 400)
    return cases


def run_clients(server, cases, clients, seconds):
    """Counts the requests that were right, wrong, refused for a full queue, and dropped."""
    end = time.monotonic() + seconds

    def run(seed):
        chance, counts = random.Random(seed), Counter()
        with httpx.Client(base_url=server.url, timeout=900, trust_env=False) as client:
            while time.monotonic() < end:
                arguments, status, take, expected = chance.choice(cases)
                request = client.build_request("POST", **arguments)
                if chance.random() < 0.15:
                    with server.begin(request, chance.choice([0.5, 1, 1])):
                        time.sleep(chance.random() / 5)
                    counts["dropped"] += 1
                elif (reply := client.send(request)).status_code == 429:
                    counts["refused"] += 1
                    time.sleep(0.1)
                elif reply.status_code == status and take(reply.json()) == expected:
                    counts["right"] += 1
                else:
                    counts["wrong"] += 1
                    print(Path(request.url.path), reply.status_code, reply.text[:300])
        return counts

    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(run, range(clients)), Counter())
