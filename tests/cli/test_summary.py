"""The table that `redact` prints when it saves its results."""

import re
from pathlib import Path

from support.pages import text_pdf
from support.program import hushpage
from support.text import RULES


def summary(*options, code):
    lines = hushpage("redact", "in", "-o", "out", *RULES, *options, code=code).stdout.splitlines()
    assert len({line.index("out/") for line in lines if "out/" in line}) == 1
    return [re.split(" {2,}", line) for line in lines]


def test_it_says_which_result_belongs_to_which_input():
    Path("in/sub").mkdir(parents=True)
    Path("in/Ilan Morvay.csv").write_text(
        "name,town,mail\nIlan Morvay,Leeds,a@example.com\n7,8,x,y,z\n"
    )
    text_pdf("in/sub/a.pdf", ["Ask Mr. Velt."])
    rows = summary("--to", "pdf,md", code=8)
    (renamed,) = map(str, Path("out").glob("PERSON*.csv"))
    removed = str(Path(renamed).read_text().count("["))
    misfit = "a row that does not fit its table's header (line 3)"
    assert rows == [
        ["file", "result", "verdict", "pages", "removed", "found is gone", "a person should look"],
        ["in/Ilan Morvay.csv", renamed, "review", "-", removed, "yes", misfit],
        ["in/sub/a.pdf", "out/sub/a.redacted.pdf", "clean", "1", "1", "yes", "no"],
        ["", "out/sub/a.redacted.md"],
    ]

    Path("in/Ilan Morvay.csv").unlink()
    Path("in/bad.json").write_text("{")
    assert summary("--skip-existing", code=6)[1:] == [
        ["in/bad.json", "-", "failed", "-", "-", "-", "-"],
        ["in/sub/a.pdf", "out/sub/a.redacted.pdf", "skipped", "-", "-", "-", "-"],
    ]


def test_without_the_table_a_flag_is_a_warning():
    table = b"name,town,mail\nIlan Morvay,Leeds,a@example.com\n7,8,x,y,z\n"
    run = hushpage("redact", "-", "--format", "csv", *RULES, stdin=table, code=8)
    assert run.stdout.startswith("name,town,mail\n[PERSON_1]")
    assert "a person should look: a row that does not fit" in run.stderr
