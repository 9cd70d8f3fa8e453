"""What holds for every file that holds others: limits, review, restoring and resuming."""

import json
import mailbox
import os
import subprocess
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from support.office import libreoffice, picture_with, redacted, text_in, zipped
from support.pages import picture_of, poppler_text, text_pdf
from support.program import convert, hushpage
from support.text import RULES

PASSPHRASE = os.environ | {"HUSHPAGE_PASSPHRASE": "a long passphrase"}
LINE = "Ask wren@example.org or edda@example.org about Heron"
KINDS = ["docx", "xlsx", "pptx", "eml", "mbox", "html", "zip", "txt", "csv"]


def make(kind, text=LINE, stem="a"):
    path = Path(f"{stem}.{kind}")
    mail = EmailMessage()
    mail["Subject"] = "Über"
    mail.set_content(text, cte="base64")
    if kind == "docx":
        document = docx.Document()
        document.add_paragraph(text)
        document.save(path)
    elif kind == "xlsx":
        book = openpyxl.Workbook()
        book.active["A1"] = text
        book.save(path)
    elif kind == "pptx":
        deck = pptx.Presentation()
        deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = text
        deck.save(path)
    elif kind == "mbox":
        mailbox.mbox(path).add(mail)
    else:
        contents = {"eml": bytes(mail), "zip": zipped({"in/a.eml": bytes(mail)})}
        path.write_bytes(contents.get(kind, text.encode()))
    return path


def shown(path):
    return convert(path, "--to", "text").stdout


def test_one_value_has_one_placeholder_in_all_formats():
    Path("in").mkdir()
    for kind in KINDS:
        make(kind, stem="in/a")
    hushpage("redact", "in", *RULES, "-o", "out")
    for kind in KINDS:
        assert "Ask [EMAIL_1] or [EMAIL_2] about Heron" in shown(f"out/a.redacted.{kind}"), kind


@pytest.mark.parametrize("kind", KINDS)
def test_a_reviewer_keeps_one_value_and_adds_a_term(kind):
    hushpage("scan", make(kind), *RULES, "-o", "review")
    path = Path("review/a.findings.json")
    assert path.stat().st_mode & 0o777 == 0o600
    review = json.loads(path.read_text())
    assert [one["text"] for one in review["findings"]] == ["wren@example.org", "edda@example.org"]
    review["findings"][0]["accept"], review["terms"] = False, ["heron"]
    path.write_text(json.dumps(review))
    result, _ = redacted(f"a.{kind}", "--findings", "review")
    assert "Ask wren@example.org or [EMAIL_1] about [PERSONAL_1]" in shown(result)

    review["findings"][1]["start"] += 1
    path.write_text(json.dumps(review))
    assert (
        "not the text at its place"
        in hushpage("redact", f"a.{kind}", "--findings", path, code=2).stderr
    )


def test_a_nested_pictures_findings_are_reviewed_too():
    Path("a.zip").write_bytes(zipped({"a.png": picture_with(LINE.split(" about")[0])}))
    review = json.loads(hushpage("scan", "a.zip", *RULES).stdout)
    review["files"][0]["findings"][0]["accept"] = False
    Path("review.json").write_text(json.dumps(review))
    text = text_in(redacted("a.zip", "--findings", "review.json")[0])
    assert ("wren" in text, "edda" in text) == (True, False)


@pytest.mark.parametrize("kind", KINDS)
def test_a_vault_restores_it(kind):
    vault = ("--vault", "v", "-o", "out")
    hushpage("redact", make(kind), *RULES, *vault, env=PASSPHRASE)
    hushpage("restore", f"out/a.redacted.{kind}", *vault, env=PASSPHRASE)
    assert LINE in shown(f"out/a.restored.{kind}")


def test_restoring_joins_runs_and_keeps_what_was_added():
    hushpage("redact", make("txt"), *RULES, "--vault", "v", env=PASSPHRASE)
    document = docx.Document()
    runs = [document.add_paragraph().add_run("To [EMA")]
    document.paragraphs[0].add_run("IL_2].").bold = True
    document.add_comment(runs, "Mine", "Nuria")
    document.save("answer.docx")
    hushpage("restore", "answer.docx", "--vault", "v", env=PASSPHRASE)
    restored = docx.Document("answer.restored.docx")
    assert restored.paragraphs[0].text == "To edda@example.org."
    assert [comment.text for comment in restored.comments] == ["Mine"]


@pytest.mark.parametrize("kind", ["docx", "xlsx", "eml", "zip"])
def test_resuming_keeps_the_numbers_of_a_packed_result(kind):
    Path("in").mkdir()
    make(kind, stem="in/b")
    hushpage("redact", "in", *RULES, "-o", "out")
    make("txt", "new@example.org, edda@example.org", stem="in/a")
    hushpage("redact", "in", *RULES, "-o", "out", "--skip-existing")
    assert Path("out/a.redacted.txt").read_text() == "[EMAIL_3], [EMAIL_2]"


def test_a_file_with_nothing_to_remove_renders_as_its_input():
    inputs = [make(kind, "Plain words", stem=kind) for kind in ("docx", "xlsx", "pptx")]
    results = [redacted(path)[0] for path in inputs]
    pages = [picture_of(pdf, dpi=60).tobytes() for pdf in libreoffice("pdf", *inputs, *results)]
    assert pages[:3] == pages[3:]


def test_no_name_leads_out_of_an_archive_or_names_anybody():
    names = [
        "../../up.txt",
        "/etc/top.txt",
        "C:\\dos\\a.txt",
        "Nuria Velt/to_nuria_velt.txt",
        "up.txt",
    ]
    Path("a.zip").write_bytes(zipped(dict.fromkeys([*names, ".hidden"], "Name: Nuria Velt")))
    result, run = redacted("a.zip")
    kept = ["up.txt", "etc/top.txt", "dos/a.txt", "[PERSON_1]/to_[PERSON_1].txt", "up-2.txt"]
    assert zipfile.ZipFile(result).namelist() == kept
    assert "1 hidden file" in run.stdout


def test_a_name_in_an_archive_is_restored_and_resumed():
    Path("a.zip").write_bytes(zipped({"Nuria Velt.txt": "Hello"}))
    options = (*RULES, "--term", "Nuria Velt", "--vault", "v", "-o", ".", "--skip-existing")
    for _ in range(2):
        hushpage("redact", "a.zip", *options, env=PASSPHRASE)
    hushpage("restore", "a.redacted.zip", "--vault", "v", env=PASSPHRASE)
    assert zipfile.ZipFile("a.restored.zip").namelist() == ["Nuria Velt.txt"]


def declaring(size):
    """An archive that says that it holds `size` bytes."""
    archive = bytearray(zipped({"a.txt": "a"}))
    start = archive.index(b"PK\1\2") + 24
    archive[start : start + 4] = size.to_bytes(4, "little")
    return bytes(archive)


@pytest.mark.parametrize(
    ("make_archive", "cause"),
    [
        (lambda: declaring(2 << 30), "limit of 1 GiB"),
        (lambda: zipped({f"{n}.zip": declaring(600 << 20) for n in range(2)}), "limit of 1 GiB"),
        (lambda: zipped({str(n): "" for n in range(50_001)}), "more entries than the limit"),
        (lambda: zipped({"a.txt": "a"})[:-9], "damaged or cut short"),
    ],
)
def test_an_archive_past_a_limit_is_refused(make_archive, cause):
    Path("a.zip").write_bytes(make_archive())
    for job in (("redact", *RULES), ("convert",)):
        assert cause in hushpage(*job, "a.zip", code=3).stderr


def test_an_entry_that_holds_more_than_it_declares_is_left_out():
    Path("a.zip").write_bytes(declaring(0))
    assert "damaged" in redacted("a.zip", code=6)[1].stderr


def test_a_pdfs_attachments_get_results_beside_its_own():
    text_pdf("a.pdf", ["Cover for edda@example.org"])
    attached = ("--add-attachment", make("docx", stem="b"), "--filename=../b.docx", "--")
    subprocess.run(["qpdf", "a.pdf", "--replace-input", *attached], check=True)
    hushpage("redact", "a.pdf", *RULES, "-o", "out")
    assert poppler_text("out/a.redacted.pdf").split() == ["Cover", "for"]
    (result,) = Path("out/a_attachments").iterdir()
    assert "Ask [EMAIL_2] or [EMAIL_1]" in shown(result)
    assert LINE in shown("a.pdf")
    convert("a.pdf", "-o", "text")
    assert [LINE in path.read_text() for path in sorted(Path("text").rglob("*.md"))] == [
        False,
        True,
    ]
