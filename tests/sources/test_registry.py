"""What cannot be searched is refused by name, and never copied."""

import base64
import gzip
import io
import zipfile
from pathlib import Path

import pytest
from support.pages import poppler_text, text_pdf
from support.program import hushpage, noise
from support.text import RULES

HEADERS = "Return-Path: <a@example.org>\r\nX-Long: a\r\n b\r\nFrom: a@example.org\r\n"
COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
BODY = base64.b64encode(b"SSN 536-90-4399").decode()


def picture(kind):
    file = io.BytesIO()
    noise().save(file, kind)
    return file.getvalue()


def archive(*names, content="x"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as entries:
        for name in names:
            entries.writestr(name, content)
    return file.getvalue()


REFUSED = [
    ("a.gif", picture("GIF"), "a GIF picture"),
    ("gif.txt", picture("GIF"), "a GIF picture"),
    ("a.bmp", picture("BMP"), "a BMP picture"),
    ("a.jp2", picture("JPEG2000"), "a JPEG 2000 picture"),
    ("a.avif", b"\0\0\0\x1cftypavif\0\0\0\0avifmif1miaf", "an AVIF picture"),
    ("figure", b"%!PS-Adobe-3.0 EPSF-3.0\n(Nuria Velt) show\n", "an EPS or PostScript file"),
    ("a.svg", b"<svg><text>Nuria Velt</text></svg>", "an SVG picture"),
    ("a.rtf", b"{\\rtf1 Nuria}", "an RTF document"),
    ("a.docx", archive("word/document.xml"), "holds none that can be read"),
    ("a.xlsx", b"a,b", "named as an Office file"),
    ("a.odt", archive("mimetype", content="application/vnd.oasis.opendocument"), "OpenDocument"),
    ("a.doc", COMPOUND, "an older Office file"),
    ("b.docx", COMPOUND + "EncryptedPackage".encode("utf-16-le"), "an encrypted Office file"),
    ("a.pst", b"!BDN" + bytes(9), "Export its messages"),
    ("a.gz", gzip.compress(b"Nuria Velt"), "an archive other than ZIP"),
    ("a.pdf", b"", "empty"),
    ("a.PDF", b"<html>Not found</html>", "named as a PDF or a picture"),
    ("a.jpg", b"Nuria Velt", "named as a PDF or a picture"),
]


@pytest.mark.parametrize(("name", "content", "words"), REFUSED, ids=[row[0] for row in REFUSED])
def test_a_refusal_names_the_format_and_what_is_read(name, content, words):
    Path(name).write_bytes(content)
    error = hushpage("redact", name, *RULES, "-o", "out", code=3).stderr
    assert [part for part in (name, words, "CSV", "PDF, PNG") if part not in error] == []
    assert list(Path("out").iterdir()) == []


@pytest.mark.parametrize(
    ("name", "text", "result"),
    [
        (
            "saved.txt",
            f"{HEADERS}Content-Transfer-Encoding: base64\r\n\r\n{BODY}",
            "saved.redacted.eml",
        ),
        (
            "Inbox",
            f"From a Mon Jan 1\n{HEADERS}Subject: =?utf-8?B?{BODY}?=\n\n",
            "Inbox.redacted.mbox",
        ),
    ],
)
def test_an_encoded_mail_is_known_by_its_content(name, text, result):
    Path(name).write_text(text)
    hushpage("redact", name, *RULES, "-o", ".")
    assert "SSN [NATIONAL_ID_1]" in Path(result).read_text()


def test_a_binary_file_does_not_pass_for_wide_text():
    Path("a.bin").write_bytes(b"MZ\0\0")
    assert "encoding is unclear" in hushpage("redact", "a.bin", *RULES, code=3).stderr


def test_the_other_commands_name_the_format_too():
    Path("a.gif").write_bytes(picture("GIF"))
    for words in (("convert",), ("ocr",), ("scan",), ("extract", "--labels", "a")):
        assert "it is a GIF picture" in hushpage(*words, "a.gif", code=3).stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", f"{HEADERS}Content-Transfer-Encoding: 7bit\r\n\r\nHello"),
        ("a.txt", "Ask a@example.org why it says\nContent-Transfer-Encoding: base64\n"),
        ("a.txt", "BMW drivers write to a@example.org. A file begins with %PDF-1.7."),
    ],
)
def test_text_that_only_resembles_another_format_is_read(name, text):
    Path(name).write_text(text)
    assert "[EMAIL_1]" in hushpage("redact", name, *RULES).stdout


@pytest.mark.parametrize("name", ["a.pdf", "a.php"])
def test_a_pdf_after_a_servers_notices_is_read_as_a_pdf(name):
    pdf = text_pdf("whole.pdf", ["Write to edda@example.org soon."]).read_bytes()
    Path(name).write_bytes(b"<b>Notice</b>: undefined index<br>\n" * 100 + pdf)
    hushpage("redact", name, *RULES)
    assert poppler_text("a.redacted.pdf").split() == ["Write", "to", "soon."]
