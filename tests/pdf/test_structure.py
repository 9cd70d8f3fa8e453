"""What every PDF that hushpage writes has: a language, tags and bookmarks."""

import re
from pathlib import Path

import pypdfium2
import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from support.pages import (
    PROSE,
    check_pdf,
    drawn_pdf,
    inflated,
    page_furniture,
    poppler_text,
    printed_by_chromium,
    run,
    text_pdf,
    write_lines,
)
from support.program import hushpage
from support.text import RULES

TEXT = " ".join(PROSE)
PAGE = f"""<body style="font-family: DejaVu Sans"><h1>Garden report</h1><p>{TEXT}</p>
<h2>Notes from edda@example.org</h2><p>{TEXT} Ask edda@example.org first.</p>
<ol><li>Dig the beds<li>Sow the beans</ol>
<table border=1 style="border-collapse: collapse" cellpadding=6><tr><th>Crop<th>Rows
<tr><td>Beans<td>12<tr><td>Leeks<td>7</table>
<h2>Plans</h2><p>{TEXT}</p>"""
COMMANDS = {
    "pictures": ("redact", *RULES),
    "text": ("redact", *RULES, "--keep-text"),
    "copy": ("convert", "--to", "pdf"),
    "archive": ("convert", "--to", "pdf", "--pdfa"),
}


def written_by(command):
    hushpage(COMMANDS[command][0], "a.pdf", *COMMANDS[command][1:], "-o", "out")
    (result,) = Path("out").iterdir()
    check_pdf(result)
    return result


def structure_of(path):
    """Each element's type, and then its text."""
    listed = run("pdfinfo", "-struct-text", path).decode()
    return re.sub(r"\s+", " ", re.sub(r'\((block|inline)\)|"|:|/\w+ /\w+', " ", listed))


@pytest.mark.parametrize("command", COMMANDS)
def test_headings_paragraphs_lists_and_tables_are_tagged(command):
    printed_by_chromium(PAGE)
    result = written_by(command)
    structure = structure_of(result)
    assert structure.startswith("Document H1 Garden report P The garden committee")
    assert "L LI Lbl 1. LBody Dig the beds LI" in structure
    assert "Table TR TH Crop TH Rows TR TD Beans TD 12 TR TD Leeks TD 7 H2 Plans" in structure
    assert b"/Lang (en)" in inflated(result)
    assert re.search(r"Tagged: +yes", run("pdfinfo", result).decode())

    is_redacted = COMMANDS[command][0] == "redact"
    notes = "Notes from " + ("[EMAIL_1]" if is_redacted else "edda@example.org")
    bookmarks = pypdfium2.PdfDocument(result).get_toc()
    assert [(item.level, item.get_title()) for item in bookmarks] == [
        (0, "Garden report"), (1, notes), (1, "Plans")
    ]  # fmt: skip
    assert ("Ask Span [EMAIL_1] first." in structure) == is_redacted
    assert (b"edda" in inflated(result)) != is_redacted


def test_running_headers_are_searchable_but_not_read_out():
    text_pdf("a.pdf", PROSE, PROSE[::-1], PROSE, draw=page_furniture)
    result = written_by("text")
    assert poppler_text(result).count("Minutes of the committee") == 3
    assert "Minutes" not in structure_of(result)


def test_a_made_up_value_is_not_read_out():
    text_pdf("a.pdf", ["Write to edda@example.org today."])
    hushpage("redact", "a.pdf", *RULES, "--operator", "surrogate", "-o", ".")
    assert "Write to Span [EMAIL] today." in structure_of("a.redacted.pdf")


@pytest.mark.parametrize("command", ["pictures", "text"])
def test_chinese_can_be_searched(command):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    lines = ["花园委员会在旧图书馆开会讨论今年的种植计划", "成员们同意在南边的篱笆旁边种豆子"]
    drawn_pdf(lambda canvas: write_lines(canvas, lines, font="STSong-Light"))
    hushpage(COMMANDS[command][0], "a.pdf", *COMMANDS[command][1:], "-o", ".", code=None)
    assert "在旧图书馆开会" in poppler_text("a.redacted.pdf")
    assert b"/Lang (zh)" in inflated("a.redacted.pdf")


def test_an_archival_file_states_its_kind_and_its_colours():
    text_pdf("a.pdf", PROSE)
    result = written_by("archive")
    assert b"<pdfaid:part>2<" in run("pdfinfo", "-meta", result)
    assert b"/GTS_PDFA1" in inflated(result)
    assert all("yes yes yes" in font for font in run("pdffonts", result).decode().splitlines()[2:])


@pytest.mark.parametrize("angle", [45, -30])
def test_a_watermark_is_no_heading(angle):
    def draw(canvas):
        write_lines(canvas, PROSE)
        canvas.setFont("Helvetica-Bold", 22)
        canvas.translate(60, 150)
        canvas.rotate(angle)
        canvas.drawString(0, 0, "CONFIDENTIAL")

    drawn_pdf(draw)
    assert "P CONFIDENTIAL" in structure_of(written_by("copy"))
