"""With docling's own client."""

import base64
import io
import json
import zipfile
from pathlib import Path

import pytest
from docling.datamodel.base_models import ConversionStatus
from docling.datamodel.service.responses import ChunkDocumentResponse, ConvertDocumentResponse
from docling.service_client import (
    ChunkerKind,
    DoclingServiceClient,
    StatusWatcherKind,
    TaskNotFoundError,
)
from docling_core.types.doc import DoclingDocument
from support.pages import PROSE, text_pdf
from support.pdfs import SQUARE, stream, write_pdf
from support.program import TINY, convert
from support.server import LETTER, serving, wait_until


def printed(path, name, *options):
    return convert(path, "--reader", "text", "--to", name, *options).stdout


@pytest.mark.parametrize("watcher", list(StatusWatcherKind))
def test_the_client_gets_the_commands_document(rules_server, watcher):
    with DoclingServiceClient(rules_server.url, status_watcher=watcher) as client:
        assert client.health().status == "ok"
        result = client.convert(LETTER)
    assert result.status == ConversionStatus.SUCCESS
    expected = DoclingDocument.model_validate_json(printed(LETTER, "json"))
    assert result.document.export_to_dict() == expected.export_to_dict()


def test_the_client_converts_many_and_hears_of_a_bad_one(rules_server):
    Path("bad.pdf").write_bytes(b"%PDF-1.7 nothing")
    two = text_pdf("two.pdf", PROSE, ["The second page."])
    with DoclingServiceClient(rules_server.url, status_watcher=StatusWatcherKind.POLLING) as client:
        good, bad = client.convert_all([two, Path("bad.pdf")], page_range=(2, 2**63 - 1))
    assert good.document.export_to_markdown() == "The second page."
    assert bad.status == ConversionStatus.FAILURE
    assert "bad.pdf" in bad.errors[0].error_message


def test_the_form_of_its_documentation(rules_server):
    names = ["md", "json", "html", "text", "doctags"]
    usual = {
        "ocr_engine": "easyocr",
        "do_ocr": "true",
        "ocr_lang": ["en", "pl"],
        "table_mode": "fast",
    }
    reply = rules_server.upload("/v1/convert/file", LETTER, to_formats=names, **usual)
    assert ConvertDocumentResponse.model_validate_json(reply.text).status == "success"
    for name in names:
        content, expected = reply.json()["document"][f"{name}_content"], printed(LETTER, name)
        assert content == (json.loads(expected) if name == "json" else expected)


def test_pages_are_parted_and_a_damaged_one_is_told(rules_server):
    two = text_pdf("two.pdf", ["One page."], ["Another page."])
    reply = rules_server.upload("/v1/convert/file", two, md_page_break_placeholder="<!-- p -->")
    assert reply.json()["document"]["md_content"] == "One page.\n\n<!-- p -->\n\nAnother page."
    write_pdf("cut.pdf", [(b"", stream(b"")), (b"", stream(SQUARE, b"/Filter /FlateDecode"))])
    answer = rules_server.upload("/v1/convert/file", "cut.pdf").json()
    assert (answer["status"], answer["errors"][0]["page_no"]) == ("partial_success", 2)


def test_several_files_give_a_zip_that_names_the_failed(rules_server):
    Path("a.gif").write_bytes(b"GIF89a")
    reply = rules_server.upload("/v1/convert/file", LETTER, "a.gif", LETTER)
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    assert archive.namelist() == ["hushpage-errors.json", "letter.md", "letter.pdf.md"]
    assert archive.read("letter.md").decode() == printed(LETTER, "md")
    assert json.loads(archive.read("hushpage-errors.json"))[0]["filename"] == "a.gif"


def test_results_expire():
    with serving("--reader", "text", "--keep-results", 2) as server:
        task = server.upload("/v1/convert/file/async", LETTER).json()["task_id"]
        assert server.get(f"/v1/status/poll/{task}?wait=60").json()["task_status"] == "success"
        assert server.get(f"/v1/result/{task}").json()["status"] == "success"
        wait_until(lambda: server.get(f"/v1/result/{task}").status_code == 404)
        with DoclingServiceClient(server.url) as client, pytest.raises(TaskNotFoundError):
            client._poll_task_status(task, 0)


def source_of(path):
    content = base64.b64encode(Path(path).read_bytes()).decode()
    return {"kind": "file", "base64_string": content, "filename": Path(path).name}


def test_an_inline_source_is_converted_at_once_or_as_a_task(rules_server):
    request = {"options": {"to_formats": ["md"]}, "sources": [source_of(LETTER)]}
    task = rules_server.post("/v1/convert/source/async", json=request).json()["task_id"]
    assert rules_server.get(f"/v1/status/poll/{task}?wait=60").json()["task_status"] == "success"
    at_once = rules_server.post("/v1/convert/source", json=request)
    for reply in (at_once, rules_server.get(f"/v1/result/{task}")):
        answer = ConvertDocumentResponse.model_validate_json(reply.text)
        assert answer.document.md_content == printed(LETTER, "md")


def test_a_failure_is_refused_with_its_cause(rules_server):
    Path("old.rtf").write_text("{\\rtf1 Hello}")
    for route in ("/v1/convert/file", "/v1/chunk/hybrid/file"):
        assert "RTF" in rules_server.upload(route, "old.rtf", status=422).json()["detail"]


def test_the_schema_is_the_oldest_that_will_do_or_the_one_asked_for(rules_server):
    def document(path, version="", status=200):
        headers = {"Accept-Docling-Document-Version": version} if version else {}
        reply = rules_server.upload(
            "/v1/convert/file", path, status=status, headers=headers, to_formats="json"
        )
        return reply.json().get("document", {}).get("json_content")

    Path("plain.md").write_text("Only words.")
    Path("marked.md").write_text("Some **bold** words.")
    assert document("plain.md")["version"] == document("plain.md", "1.10.0")["version"] == "1.8.0"
    assert document("plain.md", "1.5.0")["version"] == "1.5.0"
    newest, older = document("marked.md", "1.12.0"), document("marked.md", "1.10.0")
    assert (newest["version"], older["version"]) == ("1.11.0", "1.10.0")
    assert [item["text"] for item in older["texts"]] == ["Some", "bold", "words."]
    for each in (newest, older):
        assert DoclingDocument.model_validate(each).export_to_markdown() == "Some **bold** words."
    for wrong in ("1.4.0", "newest"):
        assert document("plain.md", wrong, 422) is None


def test_the_options_of_ocr_are_obeyed(rules_server):
    page = text_pdf("page.pdf", PROSE)

    def markdown(**options):
        answer = rules_server.upload("/v1/convert/file", page, **options).json()
        return answer["document"]["md_content"]

    assert PROSE[0] in markdown(ocr_lang="fa")
    assert PROSE[0] in markdown(force_ocr="true", ocr_lang=["en-GB", "de"])
    assert PROSE[0] not in markdown(force_ocr="true", ocr_lang="fa")
    reply = rules_server.upload("/v1/convert/file", page, force_ocr=1, ocr_lang="yo", status=422)
    assert "yor" in reply.json()["detail"]


def test_a_document_gets_no_more_than_its_time():
    long = text_pdf("long.pdf", *[PROSE] * 2000)
    with serving("--reader", TINY) as server:
        reply = server.upload("/v1/convert/file", long, document_timeout=1e-6, status=422)
        assert "document_timeout" in reply.json()["detail"]
        answer = server.upload(
            "/v1/convert/file", long, document_timeout=1, force_ocr=1, status=None
        )
        if answer.is_success:
            assert answer.json()["status"] == "partial_success"
        assert "document_timeout" in answer.text


def test_the_client_gets_chunks_that_point_into_the_document(rules_server):
    with DoclingServiceClient(rules_server.url, status_watcher=StatusWatcherKind.POLLING) as client:
        chunks = client.chunk(LETTER, ChunkerKind.HYBRID).chunks
    assert "Dear Ms Marit Ostrander" in "".join(chunk.text for chunk in chunks)
    options = {"chunking_max_tokens": 60, "chunking_include_raw_text": True}
    reply = rules_server.upload("/v1/chunk/hybrid/file", LETTER, include_converted_doc=1, **options)
    answer = ChunkDocumentResponse.model_validate_json(reply.text)
    assert len(answer.chunks) > len(chunks)
    document = reply.json()["documents"][0]["content"]["json_content"]
    for chunk in answer.chunks:
        assert chunk.text == "\n".join([*chunk.headings, chunk.raw_text])
        assert chunk.page_numbers == [1]
        _, kind, index = chunk.doc_items[-1].split("/")
        item = document[kind][int(index)]
        assert kind != "texts" or chunk.raw_text.split()[-1].strip("*") in item["text"]
