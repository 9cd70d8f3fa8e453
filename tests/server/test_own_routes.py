import base64
import io
import json
import re
import subprocess
from pathlib import Path

import jsonschema
import openapi_spec_validator
import openpyxl
import pytest
import yaml
from PIL import Image
from support.pages import PROSE, poppler_text, scanned, text_pdf
from support.program import QUICK, ROOT, convert, hushpage
from support.server import LETTER, NOTE, chat
from support.text import RULES, TINY_GLINER2, lines_of

SPEC = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())


def results_of(reply):
    return {
        result["name"]: base64.b64decode(result["base64"])
        for file in reply.json()["files"]
        for result in file["results"]
    }


def test_convert_gives_the_commands_formats_and_each_page(server):
    path = text_pdf("two.pdf", PROSE, ["The second page."])
    answer = server.upload("/api/convert", path, to="md,json", max_tokens=5, by_page=True).json()
    for name in ("md", "json"):
        assert answer[name] == convert(path, *QUICK, "--to", name).stdout
    assert [page["md"].split()[1] for page in answer["pages"]] == ["garden", "second"]


def test_ocr_and_extract_give_what_the_commands_print(server):
    scanned(PROSE).save("scan.png")
    assert (
        server.upload("/api/ocr", "scan.png").json()["text"] == hushpage("ocr", "scan.png").stdout
    )
    reply = server.post("/api/extract?labels=person,town&threshold=0.3", content=NOTE.read_bytes())
    options = ("--detector", TINY_GLINER2, "--labels", "person,town", "--threshold", 0.3)
    assert [reply.json()] == lines_of("extract", NOTE, *options)


def test_redacting_several_files_gives_the_commands_bytes(rules_server):
    hushpage("redact", LETTER, NOTE, *RULES, "--to", "pdf,md", "--bar-label", "b(6)", "-o", "out")
    reply = rules_server.upload("/api/redact", LETTER, NOTE, to=["pdf", "md"], bar_label="b(6)")
    assert results_of(reply) == {path.name: path.read_bytes() for path in Path("out").iterdir()}


def test_edited_findings_are_applied(rules_server):
    path = text_pdf("a.pdf", ["Ask Mr. Velt, or Mrs. Adeyemi."])
    (scan,) = rules_server.upload("/api/scan", path).json()["files"]
    assert scan["findings"] == json.loads(hushpage("scan", path, *RULES).stdout)
    scan["findings"]["findings"][0]["accept"] = False
    files = {"files": ("a.pdf", path.read_bytes()), "findings": ("f", json.dumps(scan["findings"]))}
    reply = rules_server.post(
        "/api/redact", files=files, headers={"Accept": "application/octet-stream"}
    )
    assert reply.headers["X-Hushpage-Verdict"] == "clean"
    Path("out.pdf").write_bytes(reply.content)
    assert "Velt" in poppler_text("out.pdf")
    assert "Adeyemi" not in poppler_text("out.pdf")

    reply = rules_server.post(
        "/api/redact", files=files | {"files": ("b.pdf", LETTER.read_bytes())}
    )
    assert (reply.status_code, "of another file" in reply.text) == (400, True)


def test_one_bad_file_of_several_is_its_own_error(rules_server):
    Path("bad.pdf").write_bytes(b"%PDF-1.7 nothing")
    bad, good = rules_server.upload("/api/redact", "bad.pdf", NOTE).json()["files"]
    assert (bad["verdict"], bad["error"]["code"], bad["results"]) == ("failed", 3, [])
    assert good["verdict"] == "clean"
    assert "bad.pdf" in rules_server.upload("/api/redact", "bad.pdf", status=422).json()["detail"]


def test_a_text_file_is_flagged_and_its_name_is_redacted(rules_server):
    path = Path("Ilan Morvay.csv")
    path.write_text("name,town,mail\nIlan Morvay,Leeds,a@example.com\n7,Oren Tal,x,y,z\n")
    (file,) = rules_server.upload("/api/redact", path).json()["files"]
    assert (file["verdict"], file["results"][0]["name"]) == ("review", "PERSON.redacted.csv")
    assert file["flags"] == [{"reason": "table_row", "page": 0, "line": 3}]
    alone = rules_server.upload("/api/redact", path, headers={"Accept": "application/octet-stream"})
    assert alone.headers["X-Hushpage-Verdict"] == "review"
    assert "Morvay" not in alone.headers["Content-Disposition"]


def test_progress_comes_before_the_result(rules_server):
    lines = {"Accept": "application/x-ndjson"}
    path = text_pdf("two.pdf", PROSE, PROSE)
    *steps, last = map(
        json.loads, rules_server.upload("/api/scan", path, headers=lines).iter_lines()
    )
    assert {"progress": {"stage": "page_done", "done": 2, "total": 2}} in steps
    assert last["result"] == rules_server.upload("/api/scan", path).json()
    Path("a.gif").write_bytes(b"GIF89a")
    failed = rules_server.upload("/api/convert", "a.gif", headers=lines).text.splitlines()[-1]
    assert json.loads(failed)["error"]["code"] == 3


def test_a_dropped_attachment_is_named(rules_server):
    path = text_pdf("a.pdf", PROSE)
    Path("a.gif").write_bytes(b"GIF89a")
    subprocess.run(["qpdf", path, "--replace-input", "--add-attachment", "a.gif", "--"], check=True)
    assert rules_server.upload("/api/convert", path).json()["dropped_attachments"] == ["a.gif"]
    answer = rules_server.upload("/v1/convert/file", path).json()
    assert answer["status"] == "partial_success"
    assert "a.gif" in answer["errors"][0]["error_message"]


def test_a_workbook_is_scanned_and_redacted(rules_server):
    book = openpyxl.Workbook()
    book.active.append(["a@example.org", "b@example.org"])
    book.create_sheet().sheet_state = "hidden"
    book.save("a.xlsx")
    (scanned,) = rules_server.upload("/api/scan", "a.xlsx").json()["files"]
    assert [one["text"] for one in scanned["findings"]["findings"]] == [
        "a@example.org",
        "b@example.org",
    ]
    (file,) = rules_server.upload("/api/redact", "a.xlsx").json()["files"]
    result = openpyxl.load_workbook(io.BytesIO(base64.b64decode(file["results"][0]["base64"])))
    assert (list(result.active.values), file["hidden"]["sheets"]) == (
        [("[EMAIL_1]", "[EMAIL_2]")],
        1,
    )


def test_a_page_is_drawn(server):
    picture = server.upload("/api/page", text_pdf("a.pdf", [], PROSE), page=2).content
    image = Image.open(io.BytesIO(picture)).convert("L")
    assert (image.size, image.getextrema()[0] < 100) == ((840, 600), True)
    assert "1 to 2" in server.upload("/api/page", "a.pdf", page=3, status=400).text


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"treshold": 1}, 'no option "treshold". Did you mean "threshold"?'),
        ({"threshold": "high"}, "from 0 to 1"),
        ({"to": "docx"}, "must be one of"),
        ({"dpi": 5}, "from 72 to 600"),
        ({"operator": "hash"}, "passphrase"),
        ({"threads": 200}, "when the server is started"),
    ],
)
def test_a_wrong_option_is_named(rules_server, fields, words):
    status = 422 if "operator" in fields else 400
    assert (
        words in rules_server.upload("/api/redact", NOTE, status=status, **fields).json()["detail"]
    )


def test_the_openapi_file_is_valid_and_has_every_route(server):
    openapi_spec_validator.validate(SPEC)
    assert yaml.safe_load(server.get("/openapi.yaml").text) == SPEC
    sources = "".join(path.read_text() for path in (ROOT / "src/server").glob("*_routes.cc"))
    for part in re.findall(r'"(/\w[^"]*)"', sources):
        assert any(part in path for path in SPEC["paths"]), part
    for path, item in SPEC["paths"].items():
        for method in item:
            assert "no such route" not in server.request(method, path).text, path
    assert "no such route" in server.post("/v1/convert").text


def test_answers_have_the_shapes_of_the_openapi_file(server):
    def check(reply, path=None):
        operation = SPEC["paths"][path or reply.request.url.path][reply.request.method.lower()]
        answer = operation["responses"]["200" if reply.is_success else "default"]
        if "$ref" in answer:
            answer = SPEC["components"]["responses"][answer["$ref"].split("/")[-1]]
        schema = answer["content"][reply.headers["Content-Type"]]["schema"]
        jsonschema.validate(reply.json(), schema | {"components": SPEC["components"]})
        return reply.json()

    page = text_pdf("a.pdf", ["Ask Mr. Velt."])
    for route in ("convert", "ocr", "scan", "redact"):
        check(server.upload(f"/api/{route}", page, max_tokens=5))
        check(server.upload(f"/api/{route}", page, wrong=1, status=400))
    for route in ("/health", "/version", "/supportedentities", "/v1/models"):
        check(server.get(route))
    task = check(server.upload("/v1/convert/file/async", NOTE))["task_id"]
    check(server.get(f"/v1/status/poll/{task}?wait=60"), "/v1/status/poll/{id}")
    check(server.get(f"/v1/result/{task}"), "/v1/result/{id}")
    found = check(server.post("/analyze", json={"text": NOTE.read_text()}))
    check(server.post("/anonymize", json={"text": NOTE.read_text(), "analyzer_results": found}))
    check(server.post("/v1/chat/completions", json=chat(page, max_tokens=3)))
    for route in ("/analyze", "/anonymize", "/v1/chat/completions"):
        assert "error" in check(server.post(route, json={}))
