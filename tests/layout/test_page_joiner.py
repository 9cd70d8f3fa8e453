"""What only several pages can tell."""

import json
import subprocess
from pathlib import Path

from support.pages import (
    HEIGHT,
    PROSE,
    drawn_pdf,
    markdown_of,
    rows_of,
    text_pdf,
    write_lines,
    write_rows,
)
from support.program import command, convert


def page_with(top, bottom):
    def draw(canvas):
        write_lines(canvas, [top], top=18, size=9)
        write_lines(canvas, PROSE, top=100)
        write_lines(canvas, [bottom], top=HEIGHT - 12, size=9)

    return draw


def test_only_what_repeats_or_counts_the_pages_is_left_out():
    totals = ["Total due: 120", "Total due: 340", "Page 3"]
    path = drawn_pdf(
        *(page_with(f"Minutes, sheet {i + 7}", total) for i, total in enumerate(totals))
    )
    text = markdown_of(path)
    assert [part in text for part in ("Minutes", *totals)] == [False, True, True, False]
    assert "Minutes, sheet 8" in convert(path, "--to", "text").stdout


def test_levels_follow_numbering_and_size():
    def page(*headings):
        def draw(canvas):
            for index, (text, size) in enumerate(headings):
                write_lines(canvas, [text], top=60 + 80 * index, size=size, font="Helvetica-Bold")
                write_lines(canvas, PROSE[1:], top=82 + 80 * index, size=10)

        return draw

    path = drawn_pdf(
        page(("Handbook", 20), ("1 Soil", 15), ("1.1 Clay", 12)),
        page(("1.1.1 Drains", 12), ("Index", 15)),
    )
    assert [line for line in markdown_of(path).splitlines() if line.startswith("#")] == [
        "# Handbook",
        "## 1 Soil",
        "### 1.1 Clay",
        "#### 1.1.1 Drains",
        "## Index",
    ]


def test_a_table_that_runs_over_pages_is_one_but_another_is_not():
    header = ["Bed", "Crop", "Yield"]
    rows = [[f"B{i}", "Beans", f"{i}.5"] for i in range(36)]
    other = [["Tool", "Maker", "Price"], ["Hoe", "Forge", "9.5"], ["Rake", "Forge", "7.0"]]

    def page(own):
        return lambda canvas: write_rows(canvas, own, [30, 140, 250], top=50)

    path = drawn_pdf(
        page([header, *rows[:12]]), page([header, *rows[12:24]]), page(rows[24:]), page(other)
    )
    tables = json.loads(convert(path, "--to", "json").stdout)["tables"]
    assert [rows_of(table) for table in tables] == [[header, *rows], other]
    assert [place["page_no"] for place in tables[0]["prov"]] == [1, 2, 3]


def test_printed_pages_equal_the_saved_file_with_their_breaks(tmp_path):
    path = text_pdf("a.pdf", PROSE[:1], [], PROSE[1:])
    for name, extension in (("md", "md"), ("text", "txt")):
        options = (path, "--to", name, "--page-break", "<hr>")
        convert(*options, "-o", "out")
        printed = convert(*options).stdout
        assert printed == (tmp_path / f"out/a.{extension}").read_text()
        assert printed.count("<hr>") == 2


def test_pages_are_printed_before_the_last_is_read():
    """A pipe holds 64 kB, so the program cannot get to the end until the text is taken."""
    pages = [
        [
            f"Line {i} of sheet {n} tells of the beans along the southern fence and"
            for i in range(12)
        ]
        for n in range(200)
    ]
    with (
        Path("log").open("wb") as log,
        subprocess.Popen(
            command("convert", text_pdf("a.pdf", *pages), "--timings"),
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process,
    ):
        assert process.stdout.read(6) == b"Line 0"
        assert Path("log").read_text().count('"render"') < len(pages)
        process.stdout.read()
