"""With docling's own client."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from docling.datamodel.base_models import ConversionStatus
from docling.datamodel.service.responses import ConvertDocumentResponse
from docling.service_client import DoclingServiceClient, StatusWatcherKind, TaskNotFoundError
from docling_core.types.doc import DoclingDocument
from support.pages import PROSE, text_pdf
from support.pdfs import SQUARE, stream, write_pdf
from support.program import convert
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
